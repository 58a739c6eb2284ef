//! The list as it is put together, whatever the file's format.

use super::line::{Entry, Fault};
use super::names::Names;
use super::suggestions::Suggester;
use super::{ImportError, Imported, MAX_LINE_LENGTH, Problem, Section, check_lines};
use crate::syntax::{clean, excerpt, quoted};
use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::deck::{Count, DeckList};
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name};

pub(super) struct Draft<'a> {
    pub(super) names: &'a Names<'a>,
    pub(super) suggester: Suggester<'a>,
    /// What the last heading said.
    pub(super) section: Section,
    name: Option<String>,
    /// The format, description and tags.
    pub(super) details: Imported,
    counts: Vec<(CardId, Option<String>, u32)>,
    problems: Vec<Problem>,
    lines: usize,
    total: u64,
}

impl<'a> Draft<'a> {
    pub(super) fn new(names: &'a Names<'a>) -> Self {
        Self {
            names,
            suggester: Suggester::new(names),
            section: Section::default(),
            name: None,
            details: Imported::default(),
            counts: Vec::new(),
            problems: Vec::new(),
            lines: 0,
            total: 0,
        }
    }

    /// Names the deck, unless it has a name or this could not be one. Says whether it did.
    pub(super) fn name(&mut self, name: &str) -> bool {
        let name = clean(name).replace(['\n', '\t'], " ");
        let is_taken = self.name.is_none() && check_name(&name, MAX_NAME_LENGTH).is_ok();
        if is_taken {
            self.name = Some(name);
        }
        is_taken
    }

    /// Adds what a line of text holds, or reports why not.
    pub(super) fn add(
        &mut self,
        line: usize,
        text: &str,
        read: Result<Entry, Fault>,
    ) -> Result<(), ImportError> {
        let asked = match &read {
            Ok(entry) => (Some(entry.count), entry.section.clone()),
            Err(_) => self.names.asked_in_line(text),
        };
        self.add_asked(line, text, read, asked)
    }

    /// `asked` is the count and section that the entry gives, whether or not its card is found.
    pub(super) fn add_asked(
        &mut self,
        line: usize,
        text: &str,
        read: Result<Entry, Fault>,
        (count, section): (Option<u32>, Option<Section>),
    ) -> Result<(), ImportError> {
        self.lines += 1;
        check_lines(self.lines)?;
        let section = &section.unwrap_or_else(|| self.section.clone());
        let count =
            count.filter(|_| matches!(read, Ok(_) | Err(Fault::Unknown { .. } | Fault::Ambiguous(_))));
        let zones = &self.names.catalogue.system().zones;
        let zone = match section {
            Section::Zone(zone) | Section::Side(Some(zone)) => Some(zones[*zone].clone()),
            Section::Named(zone) => Some(zone.clone()),
            Section::Default | Section::Side(None) | Section::Maybe => None,
        };
        let problem = match &read {
            _ if *section == Section::Maybe => {
                Some(("maybeboard", "Cards under Maybeboard are not added.".to_owned(), Vec::new()))
            }
            Ok(entry) => {
                let card = self.names.card(entry.position);
                let zone = self.names.zone(entry.position, section);
                self.counts.push((card.id.clone(), zone.clone().flatten(), entry.count));
                self.total += u64::from(entry.count);
                let message = || {
                    let (name, main) = (&card.face.name, &self.names.catalogue.system().zones[0]);
                    format!("{name} cannot be in a sideboard, so it was added to {main}.")
                };
                zone.is_none().then(|| ("wrong_zone", message(), Vec::new()))
            }
            Err(fault) => Some(self.explain(fault)),
        };
        self.problems.extend(problem.map(|(code, message, suggestions)| Problem {
            line,
            text: excerpt(text, MAX_LINE_LENGTH),
            code: code.to_owned(),
            message,
            suggestions,
            count,
            zone,
        }));
        Ok(())
    }

    /// The copies added so far.
    pub(super) fn total(&self) -> u64 {
        self.total
    }

    fn explain(&mut self, fault: &Fault) -> (&'static str, String, Vec<String>) {
        let system = &self.names.catalogue.system().name;
        match fault {
            Fault::Unknown { guesses, .. } => {
                let suggestions = self.suggester.suggest(guesses);
                let hint =
                    suggestions.first().map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
                let name = guesses.first().map_or_else(|| "with this code".to_owned(), |name| quoted(name));
                ("unknown_card", format!("{system} has no card {name}.{hint}"), suggestions)
            }
            Fault::Ambiguous(cards) => {
                let message = "This could be more than one card. Give the set or the id, as suggested.";
                ("ambiguous_card", message.to_owned(), self.suggester.spell(cards))
            }
            Fault::Count(count) => {
                let message =
                    format!("A count is a whole number from 1 to {}, not {}.", Count::MAX, quoted(count));
                ("invalid_count", message, Vec::new())
            }
            Fault::UnclearCount(cause) => ("invalid_count", (*cause).to_owned(), Vec::new()),
            Fault::Unreadable(cause) => ("unreadable_line", cause.clone(), Vec::new()),
        }
    }

    pub(super) fn finish(self) -> Result<Imported, ImportError> {
        let cards = DeckList::from_counts(self.counts).map_err(ImportError::TooLarge)?;
        Ok(Imported { name: self.name, cards, problems: self.problems, ..self.details })
    }
}
