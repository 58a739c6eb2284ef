//! Gathers entries into a list and its problems, whatever the kind of file.

use std::collections::{BTreeMap, HashSet};

use quarterdeck_cards::catalogue::CardIndex;
use quarterdeck_cards::deck::{Count, DeckEntry, DeckList};
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name};

use super::entry::{Entry, Fault, Labels};
use super::suggestions::Suggester;
use super::{
    CardLookup, ImportError, Imported, ImportedCounts, MAX_LINE_LENGTH, Problem, Section, check_lines,
};
use crate::syntax::{clean, excerpt, quoted};

/// An entry, which names its zone only where that is not the default, and how many copies it stands for.
type Copies = (DeckEntry, u32);

pub(super) struct ListBuilder<'a> {
    pub(super) lookup: &'a CardLookup<'a>,
    pub(super) suggester: Suggester<'a>,
    /// Where an entry goes that does not say.
    pub(super) section: Section,
    /// All but the cards.
    pub(super) imported: Imported,
    /// The deck's name, unless the file states one.
    title: Option<String>,
    copies: Vec<Copies>,
    companions: Vec<Copies>,
    entry_count: usize,
}

impl<'a> ListBuilder<'a> {
    pub(super) fn new(lookup: &'a CardLookup<'a>) -> Self {
        Self {
            lookup,
            suggester: Suggester::new(lookup),
            section: Section::default(),
            imported: Imported::default(),
            title: None,
            copies: Vec::new(),
            companions: Vec::new(),
            entry_count: 0,
        }
    }

    /// Takes the first name that the file states.
    pub(super) fn set_name(&mut self, name: &str) {
        if self.imported.name.is_none() {
            self.imported.name = deck_name(name);
        }
    }

    /// Takes a line that looks like a title, and says whether it can be a name.
    pub(super) fn set_title(&mut self, title: &str) -> bool {
        self.title = deck_name(title);
        self.title.is_some()
    }

    /// Adds an entry's cards, or reports why not.
    pub(super) fn add(&mut self, line: usize, text: &str, entry: Entry) -> Result<(), ImportError> {
        self.entry_count += 1;
        check_lines(self.entry_count)?;
        let section = entry.section.unwrap_or_else(|| self.section.clone());
        let problem = match (&section, &entry.card, &entry.count) {
            (Section::Maybe, ..) => Some(problem("maybeboard", "Cards of a Maybeboard are not added.")),
            (Section::Tokens, ..) => Some(problem("token", "Tokens are not added.")),
            (_, Err(fault), _) | (_, _, Err(fault)) => Some(self.explain(fault)),
            (_, Ok(card), Ok(count)) => self.place(*card, *count, &section, entry.labels),
        };
        if let Some(problem) = problem {
            let zone = section.zone(self.lookup.catalogue.system()).map(str::to_owned);
            self.push(line, text, Problem { count: entry.count.ok(), zone, ..problem });
        }
        Ok(())
    }

    fn place(&mut self, card: CardIndex, count: u32, section: &Section, labels: Labels) -> Option<Problem> {
        let placement = self.lookup.place(card, section);
        let is_companion = matches!(section, Section::Companion(_)) && !placement.is_refused;
        let list = if is_companion { &mut self.companions } else { &mut self.copies };
        let entry = DeckEntry::new(self.lookup.card(card).id.clone(), placement.zone, Count::ONE);
        list.push((DeckEntry { printing: labels.printing, category: labels.category, ..entry }, count));
        placement.is_refused.then(|| {
            let system = self.lookup.catalogue.system();
            let name = &self.lookup.card(card).face.name;
            let asked = section.zone(system).unwrap_or("a sideboard");
            let default = &system.zones[self.lookup.catalogue.zones_of(card)[0]];
            problem("wrong_zone", format!("{name} cannot be in {asked}, so it was added to {default}."))
        })
    }

    fn explain(&mut self, fault: &Fault) -> Problem {
        match fault {
            Fault::Unknown(guesses) => {
                let system = &self.lookup.catalogue.system().name;
                let name = guesses.first().map_or_else(|| "with this code".to_owned(), |name| quoted(name));
                let suggestions = self.suggester.suggest(guesses);
                let hint = suggestions.first().map(|name| format!(" Did you mean {name}?"));
                let message = format!("{system} has no card {name}.{}", hint.unwrap_or_default());
                Problem { suggestions, ..problem("unknown_card", message) }
            }
            Fault::Ambiguous(cards) => {
                let message = "This could be more than one card. Give the set or the id, as suggested.";
                Problem { suggestions: self.suggester.spell(cards), ..problem("ambiguous_card", message) }
            }
            Fault::InvalidCount(count) => problem(
                "invalid_count",
                format!("A count is a whole number from 1 to {}, not {}.", Count::MAX, quoted(count)),
            ),
            Fault::UnclearCount(cause) => problem("invalid_count", *cause),
            Fault::Unreadable(cause) => problem("unreadable_line", cause),
        }
    }

    /// Enters the part of a structured file that has this name, and reports a name that is not known.
    pub(super) fn enter_part(&mut self, line: usize, name: &str) {
        let heading = self.lookup.headings.find(name);
        self.section = heading.and_then(|heading| heading.section.clone()).unwrap_or_default();
        if heading.is_none() {
            self.report_heading(line, name);
        }
    }

    /// Reports an unknown heading, whose cards go to the current section.
    pub(super) fn report_heading(&mut self, line: usize, text: &str) {
        let system = self.lookup.catalogue.system();
        let main = &system.zones[self.lookup.headings.main_zone];
        let outcome = match (&self.section, self.section.zone(system)) {
            (Section::Maybe, _) => "are taken as part of the Maybeboard".to_owned(),
            (Section::Side(None), _) => "are taken as part of the sideboard".to_owned(),
            (_, Some(zone)) if zone != main => format!("were added to {zone}"),
            _ => format!("were added to {main}, or to the zone of their type"),
        };
        let message = format!("{} is an unknown heading. The cards below it {outcome}.", quoted(text));
        self.report(line, text, "unknown_heading", message);
    }

    /// Reports what is not about one card.
    pub(super) fn report(&mut self, line: usize, text: &str, code: &str, message: impl Into<String>) {
        let zone = self.section.zone(self.lookup.catalogue.system()).map(str::to_owned);
        self.push(line, text, Problem { zone, ..problem(code, message) });
    }

    fn push(&mut self, line: usize, text: &str, problem: Problem) {
        self.imported.problems.push(Problem { line, text: excerpt(text, MAX_LINE_LENGTH), ..problem });
    }

    pub(super) fn finish(mut self) -> Result<Imported, ImportError> {
        let cards = DeckList::from_copies(self.take_copies()).map_err(ImportError::TooLarge)?;
        Ok(Imported { name: self.imported.name.or(self.title), cards, ..self.imported })
    }

    /// The copies of each card, in whichever zone. There may be more cards than a deck can hold.
    pub(super) fn finish_counts(mut self) -> ImportedCounts {
        let mut counts = BTreeMap::<_, u32>::new();
        for (entry, copies) in self.take_copies() {
            let total = counts.entry(entry.card).or_default();
            *total = total.saturating_add(copies);
        }
        let mut problems = self.imported.problems;
        problems.retain(|problem| !matches!(problem.code.as_str(), "wrong_zone" | "assumed_zone"));
        ImportedCounts { counts, problems }
    }

    fn take_copies(&mut self) -> Vec<Copies> {
        if self.entry_count == 0 {
            let message =
                "No line was read as a card: the file is empty, or holds only headings and comments.";
            self.push(1, "", problem("nothing_read", message));
        }
        // Arena lists a companion again in the sideboard, and other tools do not.
        let listed: HashSet<_> = self.copies.iter().map(|(entry, _)| (&entry.card, &entry.zone)).collect();
        self.companions.retain(|(entry, _)| !listed.contains(&(&entry.card, &entry.zone)));
        self.copies.append(&mut self.companions);
        std::mem::take(&mut self.copies)
    }
}

fn deck_name(text: &str) -> Option<String> {
    let name = clean(text).replace(['\n', '\t'], " ");
    check_name(&name, MAX_NAME_LENGTH).is_ok().then_some(name)
}

/// A problem that has yet to be given its line.
fn problem(code: &str, message: impl Into<String>) -> Problem {
    Problem {
        line: 0,
        text: String::new(),
        code: code.to_owned(),
        message: message.into(),
        suggestions: Vec::new(),
        count: None,
        zone: None,
    }
}
