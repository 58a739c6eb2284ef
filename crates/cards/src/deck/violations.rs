//! Finds the rules that a deck breaks.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use super::allowances::Sharings;
use super::constraint::{Constraint, Effect, Grouping};
use super::evaluation::Evaluation;
use super::{FormatSpec, Severity, Verdict, Violation};
use crate::query::MAX_WORDS;
use crate::sorting::sort_by_number;

/// How many future days on which a ban on some card of the deck begins are warned of.
const MAX_COMING_DATES: usize = 10;

impl Evaluation<'_> {
    /// Whether the deck is in the pool and breaks no binding rule. It builds no sentence.
    pub(crate) fn is_legal(&self, date: NaiveDate) -> bool {
        !self.has_too_many_rules
            && self.card_rules.iter().all(|(_, rules)| rules.defect.is_none())
            && self.broken(Severity::Violation, date).next().is_none()
            && self.lines().iter().all(|line| self.compiled.in_pool(self.catalogue(), line.card, date))
    }

    /// The constraints of one severity that the deck breaks, in no set order.
    pub(crate) fn broken(&self, severity: Severity, date: NaiveDate) -> impl Iterator<Item = &Constraint> {
        let mut sharings = Sharings::default();
        let constraints =
            self.in_force(date).filter(move |constraint| constraint.rule.severity() == severity);
        // Copy limits cost the most, and a caller may need only the first broken rule.
        let is_copy_limit = |constraint: &&Constraint| {
            constraint.limit().is_some_and(|limit| matches!(limit.grouping, Grouping::Same(_)))
        };
        let others = constraints.clone().filter(move |constraint| !is_copy_limit(constraint));
        others.chain(constraints.filter(is_copy_limit)).filter(move |constraint| match &constraint.effect {
            Effect::Limit(limit) => self.applies(constraint) && !self.keeps_limit(constraint, limit),
            Effect::Forbid => self.forbidden_by(constraint).is_some_and(|lines| {
                sharings.get(self, &constraint.rule.code, severity, date).excess_among(&lines) > 0
            }),
            Effect::Allow(_) => false,
        })
    }

    /// Adds every violation and warning of a rule to a verdict.
    pub(super) fn report(&self, date: NaiveDate, verdict: &mut Verdict) {
        let mut sharings = Sharings::default();
        for constraint in self.in_force(date) {
            let report =
                if constraint.is_binding() { &mut verdict.violations } else { &mut verdict.warnings };
            match &constraint.effect {
                Effect::Limit(limit) if self.applies(constraint) => {
                    self.each_total(constraint, limit, |total| {
                        if !total.keeps(limit) && report.len() < Verdict::MAX_VIOLATIONS {
                            report.push(self.limit_violation(constraint, limit, &total));
                        }
                    })
                }
                Effect::Forbid if report.len() < Verdict::MAX_VIOLATIONS => {
                    if let Some(lines) = self.forbidden_by(constraint) {
                        let sharing =
                            sharings.get(self, &constraint.rule.code, constraint.rule.severity(), date);
                        report.extend(self.forbid_violation(constraint, &lines, sharing, date));
                    }
                }
                _ => {}
            }
        }
        self.report_coming_bans(date, &mut sharings, verdict);
    }

    /// Warns of each `forbid` that the deck would break on its first day. A card is named for the first ban
    /// of a code only, since each ban list repeats most of the one before.
    fn report_coming_bans<'e>(
        &'e self,
        today: NaiveDate,
        sharings: &mut Sharings<'e>,
        verdict: &mut Verdict,
    ) {
        let coming = |constraint: &'e Constraint| {
            let from = constraint.rule.from.filter(|from| *from > today)?;
            (constraint.is_forbid() && constraint.is_binding()).then_some((from, constraint))
        };
        let mut bans: Vec<(NaiveDate, &Constraint)> = self.constraints().filter_map(coming).collect();
        sort_by_number(&mut bans, |(from, _)| from.to_epoch_days().into());
        let mut dates = BTreeSet::new();
        let mut words = 0;
        let mut comparisons = 0;
        for (from, constraint) in bans {
            // A format is limited for each day only, so all that is to come gets the limit of one more.
            words += constraint.size.words;
            comparisons += constraint.size.comparisons;
            if words > MAX_WORDS || comparisons > FormatSpec::MAX_COMPARISONS {
                break;
            }
            let Some(mut lines) = self.forbidden_by(constraint) else { continue };
            let code = constraint.rule.code.as_str();
            for earlier in dates.range(..from).chain([&today]) {
                lines.difference_with(&sharings.get(self, code, Severity::Violation, *earlier).contested);
            }
            if lines.is_clear() {
                continue;
            }
            dates.insert(from);
            if dates.len() > MAX_COMING_DATES || verdict.warnings.len() >= Verdict::MAX_VIOLATIONS {
                break;
            }
            let sharing = sharings.get(self, code, Severity::Violation, from);
            verdict.warnings.extend(self.forbid_violation(constraint, &lines, sharing, today));
        }
    }

    /// What is wrong with the cards' own rules, as opposed to the deck.
    pub(super) fn card_rule_faults(&self) -> impl Iterator<Item = Violation> {
        let defects = self.card_rules.iter().filter_map(|(card, rules)| {
            Some(Violation::card_rules_invalid(self.catalogue().card(*card), rules.defect.as_ref()?))
        });
        defects.chain(self.has_too_many_rules.then(Violation::too_many_rules))
    }
}
