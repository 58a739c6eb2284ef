//! The one validator. It knows no card, type or limit of any game.

use std::sync::Arc;

use chrono::NaiveDate;

use super::compiled::{Compiled, CompiledRule, Matches};
use super::{DeckList, LegalDeck, LegalEntry, RuleKind, Verdict, Violation};
use crate::catalogue::{Card, CardIndex, CardSet, Catalogue, Viewer};
use crate::snapshot::{Format, Snapshot};
use crate::text::join_prose;

/// A format, ready to rule on lists for one user on one day.
#[derive(Debug, Clone, Copy)]
pub struct Judge<'a> {
    pub snapshot: &'a Snapshot,
    pub format: &'a Format,
    /// Whose private cards a list may hold; another's are unknown.
    pub viewer: Viewer<'a>,
    pub date: NaiveDate,
}

/// All the copies of one card in one zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    /// The first card of this name, so that sorted lines keep namesakes together.
    pub(crate) name: CardIndex,
    pub(crate) position: CardIndex,
    pub(crate) zone: usize,
    pub(crate) count: u32,
}

impl Line {
    /// The copies of a card in a zone.
    pub(crate) fn count_of(lines: &[Self], position: CardIndex, zone: usize) -> u32 {
        lines.iter().find(|line| (line.position, line.zone) == (position, zone)).map_or(0, |line| line.count)
    }
}

/// A list, read against the catalogue.
#[derive(Debug, Clone, Default)]
pub(crate) struct Resolved {
    /// By position, so cards of one name are neighbours.
    pub(crate) lines: Vec<Line>,
    /// Unknown cards and wrong zones, which no format allows.
    pub(crate) faults: Vec<Violation>,
}

/// One way in which lines break a rule.
pub(crate) struct Breach<'a> {
    actual: i64,
    max: Option<i64>,
    /// The lines among which the cards at fault are.
    pub(crate) among: &'a [Line],
}

impl<'a> Judge<'a> {
    pub fn verdict(&self, list: &DeckList) -> Verdict {
        self.rule_on(self.resolve(list))
    }

    /// The only way to a deck that can be seated.
    pub fn admit(&self, list: &DeckList) -> Result<LegalDeck, Box<Verdict>> {
        let resolved = self.resolve(list);
        let verdict = self.rule_on(resolved.clone());
        if !verdict.legal {
            return Err(Box::new(verdict));
        }
        let entry = |line: &Line| LegalEntry {
            card: Arc::clone(self.catalogue().card(line.position)),
            zone: self.catalogue().system().zones[line.zone].clone(),
            count: line.count,
        };
        let mut entries: Vec<_> = resolved.lines.iter().map(entry).collect();
        entries.sort_by(|left, right| left.card.id.cmp(&right.card.id));
        Ok(LegalDeck { entries })
    }

    pub fn catalogue(&self) -> &'a Catalogue {
        self.snapshot.catalogue()
    }

    /// The cards that the format draws on.
    pub fn pool(&self) -> CardSet {
        let catalogue = self.catalogue();
        self.snapshot
            .compiled(self.format)
            .map_or_else(|_| catalogue.official().clone(), |format| format.pool(catalogue))
    }

    pub(crate) fn resolve(&self, list: &DeckList) -> Resolved {
        let (catalogue, system) = (self.catalogue(), self.catalogue().system());
        let mut resolved = Resolved { lines: Vec::with_capacity(list.entries().len()), faults: Vec::new() };
        for entry in list.entries() {
            let (id, count) = (&entry.card, entry.count.get());
            let Some(position) = catalogue.find(id.as_str(), self.viewer) else {
                let message = format!("{id}: there is no such card in {}.", system.name);
                resolved.add_fault(Violation::of_card("unknown_card", id, count, message));
                continue;
            };
            let allowed = catalogue.zones_of(position);
            let asked = entry
                .zone
                .as_ref()
                .map(|zone| system.zone(zone).filter(|zone| allowed.contains(zone)).ok_or(zone));
            if let Some(Err(zone)) = asked {
                let allowed: Vec<_> = allowed.iter().map(|zone| &system.zones[*zone]).collect();
                let name = &catalogue.card(position).face.name;
                let message = format!("{name}: it belongs in {}, not in {zone}.", join_prose(&allowed, "or"));
                resolved.add_fault(Violation::of_card("wrong_zone", id, count, message));
            }
            resolved.lines.push(Line {
                name: catalogue.first_namesake(position),
                position,
                zone: asked.and_then(Result::ok).unwrap_or(allowed[0]),
                count,
            });
        }
        resolved.lines.sort_unstable();
        resolved.lines.dedup_by(|next, kept| {
            let is_same = (next.position, next.zone) == (kept.position, kept.zone);
            kept.count += if is_same { next.count } else { 0 };
            is_same
        });
        resolved
    }

    /// Whether lines, sorted and merged as `resolve` leaves them, keep a format's rules.
    pub(crate) fn is_legal(&self, compiled: &Compiled, lines: &[Line]) -> bool {
        lines.iter().all(|line| compiled.in_pool(self.catalogue(), line.position))
            && compiled.binding(self.date).all(|rule| self.keeps(rule, lines))
    }

    pub(crate) fn keeps(&self, rule: &CompiledRule, lines: &[Line]) -> bool {
        self.breaches(rule, lines).is_empty()
    }

    fn rule_on(&self, Resolved { lines, faults }: Resolved) -> Verdict {
        let is_legal_in = |format: &&Format| {
            faults.is_empty()
                && self.snapshot.compiled(format).is_ok_and(|compiled| self.is_legal(compiled, &lines))
        };
        let legal_in =
            self.snapshot.official_formats(self.viewer).filter(is_legal_in).map(|format| format.id.clone());
        let mut verdict = Verdict {
            legal: false,
            format: self.format.id.clone(),
            legal_in: legal_in.collect(),
            catalogue_version: self.snapshot.version(),
            violations: faults,
            warnings: Vec::new(),
        };
        match self.snapshot.compiled(self.format) {
            Ok(compiled) => self.explain(compiled, &lines, &mut verdict),
            Err(cause) => verdict.violations.push(Violation::format_invalid(cause)),
        }
        Verdict { legal: verdict.violations.is_empty(), ..verdict }
    }

    fn explain(&self, compiled: &Compiled, lines: &[Line], verdict: &mut Verdict) {
        let by_card = lines.chunk_by(|left, right| left.position == right.position);
        for copies in by_card.filter(|copies| !compiled.in_pool(self.catalogue(), copies[0].position)) {
            let card = self.catalogue().card(copies[0].position);
            let cause =
                if card.is_withdrawn() { "it has been withdrawn" } else { "it is not in this format's sets" };
            let (count, message) =
                (copies.iter().map(|line| line.count).sum(), format!("{}: {cause}.", card.face.name));
            verdict.violations.push(Violation::of_card("not_in_pool", &card.id, count, message));
        }
        for compiled in compiled.rules.iter().filter(|compiled| compiled.rule.applies_on(self.date)) {
            let CompiledRule { rule, of, when } = compiled;
            let report =
                if rule.severity.is_violation() { &mut verdict.violations } else { &mut verdict.warnings };
            let room = Verdict::MAX_VIOLATIONS.saturating_sub(report.len());
            let triggers = when.as_ref().map(|when| self.cards_matching(when, lines)).unwrap_or_default();
            for Breach { actual, max, among } in self.breaches(compiled, lines).into_iter().take(room) {
                report.push(Violation::of_rule(
                    rule,
                    actual,
                    max,
                    &self.cards_matching(of, among),
                    &triggers,
                ));
            }
        }
    }

    fn cards_matching(&self, matches: &Matches, lines: &[Line]) -> Vec<&'a Card> {
        let mut positions: Vec<_> =
            matches.among(self.catalogue(), lines).map(|line| line.position).collect();
        positions.dedup();
        positions.into_iter().map(|position| &**self.catalogue().card(position)).collect()
    }

    pub(crate) fn breaches<'l>(&self, compiled: &CompiledRule, lines: &'l [Line]) -> Vec<Breach<'l>> {
        if !compiled.applies_to(self.catalogue(), lines) {
            return Vec::new();
        }
        let (catalogue, rule) = (self.catalogue(), &compiled.rule);
        let breach = |among: &'l [Line], max: Option<i64>| {
            let actual = compiled.total(catalogue, among);
            (!rule.admits(actual, max)).then_some(Breach { actual, max, among })
        };
        if rule.kind != RuleKind::Copies {
            return breach(lines, rule.greatest()).into_iter().collect();
        }
        let name = |line: &Line| line.name;
        let limit = |line: &Line| compiled.copy_limit(catalogue, line.position);
        lines
            .chunk_by(|left, right| name(left) == name(right))
            .filter_map(|namesakes| {
                breach(namesakes, compiled.of.among(catalogue, namesakes).filter_map(limit).min())
            })
            .collect()
    }
}

impl Resolved {
    /// Entries that repeat a fault add to it.
    fn add_fault(&mut self, fault: Violation) {
        match self
            .faults
            .iter_mut()
            .find(|known| known.cards == fault.cards && known.message == fault.message)
        {
            Some(known) => known.actual += fault.actual,
            None => self.faults.push(fault),
        }
    }
}
