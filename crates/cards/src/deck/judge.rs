//! The one validator. It knows no card, type or limit of any game.

use std::sync::Arc;

use chrono::NaiveDate;

use super::compiled::Compiled;
use super::evaluation::Evaluation;
use super::{DeckList, LegalDeck, LegalEntry, Verdict, Violation};
use crate::catalogue::{CardIndex, CardSet, Catalogue, Viewer};
use crate::snapshot::{Format, Snapshot};
use crate::text::join_prose;

/// Tests of a card against a term that take about a millisecond.
const QUICK_TESTS: usize = 100_000;
/// The same for the first verdict after an edit, which runs each query over all the cards, mostly from indexes.
const QUICK_FIRST_TESTS: usize = 5_000_000;

/// A format, ready to rule on lists for one user on one day.
///
/// ```
/// use quarterdeck_cards::catalogue::Viewer;
/// use quarterdeck_cards::example;
///
/// let snapshot = example::snapshot();
/// let judge = snapshot.judge("standard", Viewer::Stranger, "2026-06-15".parse()?).ok_or("no such format")?;
/// assert!(judge.verdict(&example::list(&[("admiral", 1), ("crab", 3), ("eel", 1)])).legal);
///
/// let verdict = judge.verdict(&example::list(&[("admiral", 1), ("crab", 3), ("kraken", 1)]));
/// assert_eq!(verdict.violations[0].message, "Influence: 9 of 5, from Kraken (9).");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Judge<'a> {
    pub snapshot: &'a Snapshot,
    pub format: &'a Format,
    /// Whose private cards a list may hold; another's are unknown.
    pub viewer: Viewer<'a>,
    pub date: NaiveDate,
}

/// All the copies of one card in one zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) card: CardIndex,
    pub(crate) zone: usize,
    pub(crate) count: u32,
}

/// A list, read against the catalogue.
#[derive(Debug, Clone, Default)]
pub(crate) struct Resolved {
    /// In order of name, and then of id and zone.
    pub(crate) lines: Vec<Line>,
    /// Unknown cards and wrong zones, which no format allows.
    pub(crate) faults: Vec<Violation>,
}

impl<'a> Judge<'a> {
    pub fn verdict(&self, list: &DeckList) -> Verdict {
        let Resolved { lines, faults } = self.resolve(list);
        self.rule_on(&lines, faults, |_| ())
    }

    /// A verdict and the [leaders](super::Standing::leaders), for little more than the cost of the first.
    pub fn verdict_and_leaders(&self, list: &DeckList) -> (Verdict, Vec<CardIndex>) {
        let Resolved { lines, faults } = self.resolve(list);
        let mut leaders = Vec::new();
        (self.rule_on(&lines, faults, |deck| leaders = deck.leaders(self.date)), leaders)
    }

    /// The only way to a deck that can be seated.
    pub fn admit(&self, list: &DeckList) -> Result<LegalDeck, Box<Verdict>> {
        let Resolved { lines, faults } = self.resolve(list);
        let mut verdict = self.rule_on(&lines, faults, |_| ());
        if verdict.legal {
            verdict.violations = self.rulebook_violations(&lines);
        }
        if !verdict.violations.is_empty() {
            return Err(Box::new(Verdict { legal: false, ..verdict }));
        }
        let entry = |line: &Line| LegalEntry {
            card: Arc::clone(self.catalogue().card(line.card)),
            zone: self.catalogue().system().zones[line.zone].clone(),
            count: line.count,
        };
        let mut entries: Vec<_> = lines.iter().map(entry).collect();
        entries.sort_by(|left, right| left.card.id.cmp(&right.card.id));
        Ok(LegalDeck { entries })
    }

    /// A rulebook relies on its built-in format's rules, so at a table no `allow` of an extending format or
    /// of a card lifts them.
    fn rulebook_violations(&self, lines: &[Line]) -> Vec<Violation> {
        let built_in = self.snapshot.playable_as(self.format).and_then(|id| self.snapshot.format(id));
        let Some(Ok(compiled)) = built_in.map(|format| self.snapshot.compiled(format)) else {
            return Vec::new();
        };
        let mut deck = Evaluation::new(compiled, self.catalogue(), lines);
        deck.card_rules.clear();
        let mut verdict = self.blank_verdict();
        deck.report(self.date, &mut verdict);
        verdict.violations
    }

    fn blank_verdict(&self) -> Verdict {
        Verdict {
            legal: false,
            format: self.format.id.clone(),
            legal_in: Vec::new(),
            catalogue_version: self.snapshot.version(),
            violations: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether judging a list is short enough work for a thread that serves other requests too.
    pub fn is_quick(&self, list: &DeckList) -> bool {
        const LONGEST_QUICK_LIST: usize = 128;
        let entries = list.entries();
        // A fan card's rules are lowered anew for each verdict.
        if entries.len() > LONGEST_QUICK_LIST || entries.iter().any(|entry| entry.card.as_str().contains('~'))
        {
            return false;
        }
        let on_cards = self.cost_of_card_rules(list);
        let formats = self.snapshot.official_formats(self.viewer).chain([self.format]);
        let compiled = formats.filter_map(|format| self.snapshot.compiled(format).ok());
        let mut terms = 0;
        let mut scans = 0;
        for compiled in compiled {
            terms += compiled.terms + on_cards;
            scans = scans.max(compiled.scans);
        }
        entries.len().max(1) * terms <= QUICK_TESTS
            && scans * self.catalogue().owner_card_count() <= QUICK_FIRST_TESTS
    }

    fn cost_of_card_rules(&self, list: &DeckList) -> usize {
        let catalogue = self.catalogue();
        let Some(compiled) =
            self.compiled().ok().filter(|compiled| !compiled.cards_with_rules(catalogue).is_empty())
        else {
            return 0;
        };
        let cards =
            list.entries().iter().filter_map(|entry| catalogue.find(entry.card.as_str(), self.viewer));
        cards.filter_map(|card| compiled.rules_of(catalogue, card)).map(|rules| rules.cost).sum()
    }

    pub fn catalogue(&self) -> &'a Catalogue {
        self.snapshot.catalogue()
    }

    /// The cards that the format draws on.
    pub fn pool(&self) -> CardSet {
        let catalogue = self.catalogue();
        self.compiled()
            .map_or_else(|_| catalogue.official().clone(), |format| format.pool(catalogue, self.date))
    }

    /// The lowered format, or why it no longer fits its system.
    pub(crate) fn compiled(&self) -> Result<&'a Compiled, &'a str> {
        self.snapshot.compiled(self.format)
    }

    pub(crate) fn resolve(&self, list: &DeckList) -> Resolved {
        let catalogue = self.catalogue();
        let system = catalogue.system();
        let mut resolved = Resolved { lines: Vec::with_capacity(list.entries().len()), faults: Vec::new() };
        for entry in list.entries() {
            let id = &entry.card;
            let count = entry.count.get();
            let Some(card) = catalogue.find(id.as_str(), self.viewer) else {
                let message = format!("{id}: there is no such card in {}.", system.name);
                resolved.add_fault(Violation::of_card("unknown_card", id, count, message));
                continue;
            };
            let allowed = catalogue.zones_of(card);
            let asked = entry
                .zone
                .as_ref()
                .map(|zone| system.zone(zone).filter(|zone| allowed.contains(zone)).ok_or(zone));
            if let Some(Err(zone)) = asked {
                let allowed: Vec<_> = allowed.iter().map(|zone| &system.zones[*zone]).collect();
                let name = &catalogue.card(card).face.name;
                let message = format!("{name}: it belongs in {}, not in {zone}.", join_prose(&allowed, "or"));
                resolved.add_fault(Violation::of_card("wrong_zone", id, count, message));
            }
            resolved.lines.push(Line { card, zone: asked.and_then(Result::ok).unwrap_or(allowed[0]), count });
        }
        // The system owner's cards are numbered in order of name, so only fan cards need their names compared.
        resolved.lines.sort_unstable_by_key(|line| (line.card, line.zone));
        if resolved.lines.last().is_some_and(|line| catalogue.is_fan_card(line.card)) {
            resolved.lines.sort_by(|left, right| catalogue.compare(left.card, right.card));
        }
        resolved.lines.dedup_by(|next, kept| {
            let is_same = (next.card, next.zone) == (kept.card, kept.zone);
            kept.count += if is_same { next.count } else { 0 };
            is_same
        });
        resolved
    }

    /// `inspect` is shown the deck, unless the format no longer fits its system.
    fn rule_on(&self, lines: &[Line], faults: Vec<Violation>, inspect: impl FnOnce(&Evaluation)) -> Verdict {
        let is_well_formed = faults.is_empty();
        let mut verdict = Verdict { violations: faults, ..self.blank_verdict() };
        match self.compiled() {
            Ok(compiled) => {
                verdict.violations.extend(self.outside_pool(compiled, lines));
                let deck = Evaluation::new(compiled, self.catalogue(), lines);
                inspect(&deck);
                verdict.violations.extend(deck.card_rule_faults());
                deck.report(self.date, &mut verdict);
            }
            Err(cause) => verdict.violations.push(Violation::format_invalid(cause)),
        }
        let legal = verdict.violations.is_empty();
        let is_legal_in = |format: &&Format| match self.snapshot.compiled(format) {
            _ if std::ptr::eq(*format, self.format) => legal,
            Ok(compiled) if is_well_formed => {
                Evaluation::new(compiled, self.catalogue(), lines).is_legal(self.date)
            }
            _ => false,
        };
        let formats = self.snapshot.official_formats(self.viewer).filter(is_legal_in);
        Verdict { legal, legal_in: formats.map(|format| format.id.clone()).collect(), ..verdict }
    }

    fn outside_pool(&self, compiled: &Compiled, lines: &[Line]) -> impl Iterator<Item = Violation> {
        let catalogue = self.catalogue();
        let by_card = lines.chunk_by(|left, right| left.card == right.card);
        by_card.filter(|copies| !compiled.in_pool(catalogue, copies[0].card, self.date)).map(|copies| {
            let card = catalogue.card(copies[0].card);
            let cause = match catalogue.released_on(copies[0].card) {
                Some(day) if compiled.in_sets(catalogue, copies[0].card) => {
                    format!("it is not released until {day}")
                }
                _ if card.is_withdrawn() => "it has been withdrawn".to_owned(),
                _ => "it is not in this format's sets".to_owned(),
            };
            let count = copies.iter().map(|line| line.count).sum();
            Violation::of_card("not_in_pool", &card.id, count, format!("{}: {cause}.", card.face.name))
        })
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
