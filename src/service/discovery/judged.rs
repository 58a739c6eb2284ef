//! Which of a format's public decks are legal, and who leads them. All are judged again when the rules change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use chrono::NaiveDate;
use quarterdeck_cards::deck::Judge;
use roaring::RoaringBitmap;

use super::entry::{CardNumber, Entries, Slot};
use super::index::DeckIndex;
use super::usage::Usage;
use crate::store::catalogue::SystemRow;

/// A debounce: verdicts are kept for at least this many times as long as they took. So a run of edits cannot
/// keep a node judging, and a format with few decks hardly trails.
const DEBOUNCE_FACTOR: u32 = 4;
const LONGEST_DEBOUNCE: Duration = Duration::from_secs(5);

/// All that verdicts in one format depend on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Rules {
    pub system: SystemRow,
    /// The versions of the fans' layers that the format draws on.
    pub fan_versions: Vec<i64>,
    pub date: NaiveDate,
}

#[derive(Default)]
pub(super) struct FormatDecks {
    pub all: RoaringBitmap,
    pub usage: Usage,
    unjudged: RoaringBitmap,
    legal: RoaringBitmap,
    /// What the decks are judged by, and since when.
    rules: Option<(Rules, Instant)>,
    /// The time spent on judging by those rules.
    judging_time: Duration,
}

impl FormatDecks {
    pub fn add(&mut self, slot: Slot) {
        self.all.insert(slot);
        self.unjudged.insert(slot);
    }

    pub fn remove(&mut self, slot: Slot, entries: &Entries) {
        self.all.remove(slot);
        self.unjudged.remove(slot);
        self.legal.remove(slot);
        self.usage.remove(slot, entries);
    }

    /// Forgets the verdicts if they are by other rules. Says whether any deck has to be judged.
    pub fn set_rules(&mut self, rules: Rules) -> bool {
        let debounce = (self.judging_time * DEBOUNCE_FACTOR).min(LONGEST_DEBOUNCE);
        let holds = |(known, since): &(Rules, Instant)| *known == rules || since.elapsed() < debounce;
        if !self.rules.as_ref().is_some_and(holds) {
            let all = std::mem::take(&mut self.all);
            *self =
                Self { unjudged: all.clone(), all, rules: Some((rules, Instant::now())), ..Self::default() };
        }
        !self.unjudged.is_empty()
    }

    /// `leader` is `Some(None)` for a card that no deck holds.
    pub fn matching(&self, is_legal: Option<bool>, leader: Option<Option<CardNumber>>) -> RoaringBitmap {
        let led = leader.map_or(Some(&self.all), |leader| self.usage.led_by.get(&leader?));
        led.map_or_else(RoaringBitmap::new, |led| match is_legal {
            Some(true) => led & &self.legal,
            Some(false) => led - &self.legal,
            None => led.clone(),
        })
    }
}

impl DeckIndex {
    /// Judges a format's new decks for about as long as given, and says whether any are left. Without a judge,
    /// as for a format that is private, none is legal.
    pub fn judge_some(&mut self, format: &str, judge: Option<&Judge>, time: Duration) -> bool {
        let Some(decks) = self.formats.get_mut(format) else { return false };
        let Some(judge) = judge else {
            decks.unjudged.clear();
            return false;
        };
        let began = Instant::now();
        let mut last = 0;
        for slot in &decks.unjudged {
            last = slot;
            let Some(entry) = self.entries.get(slot) else { continue };
            let standing = judge.standing(&entry.list(&self.cards));
            let leaders = standing.leaders.iter().map(|card| &judge.catalogue().card(*card).id);
            for leader in leaders.filter_map(|card| self.cards.get_index_of(card)) {
                decks.usage.led_by.insert(leader as CardNumber, slot);
            }
            if standing.is_legal {
                let mut list = DefaultHasher::new();
                (&entry.author, standing.fingerprint).hash(&mut list);
                decks.legal.insert(slot);
                decks.usage.add(slot, list.finish(), &self.entries);
            }
            if began.elapsed() >= time {
                break;
            }
        }
        decks.unjudged.remove_range(..=last);
        decks.judging_time += began.elapsed();
        !decks.unjudged.is_empty()
    }
}
