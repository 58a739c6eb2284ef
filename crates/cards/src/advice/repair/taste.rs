//! Which cards suit a list, judged without knowing the game.
//!
//! A designer's pool shows what a sound deck looks like: a list is steered toward its mix of types, and
//! toward its curve with a lean to the cheap end. Cards that are like the player's own come first, and
//! a card outside its default zone last.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

use super::survey::{MOST_CARDS, Slot, Survey};
use crate::advice::curve_attribute;
use crate::catalogue::{CardIndex, Face, Value};
use crate::deck::{DeckList, Line};

/// How many slots of a large pool are weighed, besides the player's own and the repair's.
const SAMPLE: usize = 400;
/// How many of a card's text and list values are compared with the player's cards.
const MOST_LABELS: usize = 12;
/// In bytes. Longer text is prose, which cards do not share.
const LONGEST_LABEL: usize = 40;
/// Further copies make a deck dependable up to about this many, and dull beyond.
const PLAYSET: u32 = 3;

/// A type, or a point on the curve, within a zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Shelf<'a> {
    Type(&'a str),
    Curve(Option<i64>),
}

/// A slot that the repair may fill or empty.
pub(super) struct Choice {
    pub(super) slot: Slot,
    /// The copies that are settled.
    pub(super) count: u32,
    /// The copies in the player's list, with those that name a wrong zone.
    written: u32,
    shelves: [usize; 2],
    /// What the card is worth whatever else is settled.
    bias: f64,
}

pub(super) struct Taste {
    /// In the order of lines.
    pub(super) choices: Vec<Choice>,
    /// The part of its zone that each shelf should be.
    shares: Vec<f64>,
    on_shelf: Vec<f64>,
    in_zone: Vec<f64>,
}

impl Taste {
    /// Starts with the player's copies that `counts` keeps.
    pub(super) fn new(survey: &Survey, list: &DeckList, counts: &[u32]) -> Self {
        let catalogue = survey.judge.catalogue();
        let face = |position: CardIndex| &catalogue.card(position).face;
        let curve = curve_attribute(catalogue.system());
        let chosen = survey.judge.resolve(list).lines;
        let favourites = favourite_labels(&chosen, face);

        let mut shelves = IndexSet::new();
        let shortlist = shortlist(survey, &chosen, counts);
        let choices = shortlist.iter().map(|index| {
            let slot = survey.slots[*index];
            let face = face(slot.position);
            let both = [Shelf::Type(&face.kind), Shelf::Curve(curve.and_then(|curve| face.integer(curve)))];
            let likeness: f64 =
                labels(face).filter_map(|(label, vote)| Some(vote * favourites.get(&label)?)).sum();
            let shelves = both.map(|shelf| shelves.insert_full((slot.zone, shelf)).0);
            let is_aside = slot.zone != catalogue.zones_of(slot.position)[0];
            let bias = likeness - if is_aside { f64::from(MOST_CARDS) } else { 0.0 };
            Choice { slot, count: 0, written: slot.count_in(&chosen), shelves, bias }
        });
        let choices: Vec<_> = choices.collect();
        let (on_shelf, in_zone) = (vec![0.0; shelves.len()], vec![0.0; catalogue.system().zones.len()]);
        let mut taste = Self { shares: shares(&choices, &shelves), choices, on_shelf, in_zone };
        for (choice, index) in shortlist.into_iter().enumerate() {
            taste.settle(choice, counts[index].min(survey.slots[index].held) as i32);
        }
        taste
    }

    /// Records that copies have joined the list, or left it.
    pub(super) fn settle(&mut self, choice: usize, copies: i32) {
        let choice = &mut self.choices[choice];
        choice.count = choice.count.saturating_add_signed(copies);
        choice.shelves.iter().for_each(|shelf| self.on_shelf[*shelf] += f64::from(copies));
        self.in_zone[choice.slot.zone] += f64::from(copies);
    }

    /// How welcome a copy is, in cards by which the list falls short of its kind.
    pub(super) fn appeal(&self, choice: usize) -> f64 {
        let Choice { slot, count, written, shelves, bias } = &self.choices[choice];
        if (slot.held..*written).contains(count) {
            // The player chose this copy, and only put it in the wrong zone.
            return f64::MAX;
        }
        let shortfall =
            |shelf: &usize| self.shares[*shelf] * (self.in_zone[slot.zone] + 1.0) - self.on_shelf[*shelf];
        let repetition = match *count {
            0 => 0.0,
            1..PLAYSET => 1.0,
            _ => -f64::from(*count),
        };
        shelves.iter().map(shortfall).sum::<f64>() + bias + repetition
    }
}

/// The slots in use, and a sample of the pool in which a small class still has its place.
fn shortlist(survey: &Survey, chosen: &[Line], counts: &[u32]) -> Vec<usize> {
    let (stride, mut seen) = (survey.slots.len().div_ceil(SAMPLE), vec![0_usize; survey.classes.len()]);
    let is_listed = |index: &usize| {
        let slot = &survey.slots[*index];
        seen[slot.class] += 1;
        // Where nearly every card is a class of its own, the classes are sampled too.
        let turn = if seen.len() > SAMPLE { *index } else { seen[slot.class] - 1 };
        turn.is_multiple_of(stride) || counts[*index] > 0 || slot.count_in(chosen) > 0
    };
    (0..survey.slots.len()).filter(is_listed).collect()
}

/// Each shelf's part of its zone in the pool. On the curve, the dearest card weighs a third of the cheapest.
fn shares(choices: &[Choice], shelves: &IndexSet<(usize, Shelf)>) -> Vec<f64> {
    let mut sizes = vec![0.0; shelves.len()];
    choices.iter().flat_map(|choice| choice.shelves).for_each(|shelf| sizes[shelf] += 1.0);
    let mut scales = BTreeMap::<_, BTreeMap<Shelf, usize>>::new();
    for (index, (zone, shelf)) in shelves.iter().enumerate() {
        scales.entry((*zone, matches!(shelf, Shelf::Curve(_)))).or_default().insert(*shelf, index);
    }
    for ((_, is_curve), scale) in scales {
        if is_curve {
            let steps = (scale.len() as f64 - 1.0).max(1.0);
            scale
                .values()
                .zip(0..)
                .for_each(|(shelf, step)| sizes[*shelf] *= 3.0 - 2.0 * f64::from(step) / steps);
        }
        let whole: f64 = scale.values().map(|shelf| sizes[*shelf]).sum();
        scale.values().for_each(|shelf| sizes[*shelf] /= whole);
    }
    sizes
}

/// An attribute and one of its text or list values, such as a faction or a trait.
type Label<'a> = (&'a str, &'a str);

/// A card's labels, each with its part of the one vote that its attribute has.
fn labels(face: &Face) -> impl Iterator<Item = (Label<'_>, f64)> {
    let values = face.attributes.iter().flat_map(|(attribute, value)| {
        let items = match value {
            Value::Text(text) => std::slice::from_ref(text),
            Value::List(items) => items,
            Value::Integer(_) | Value::Boolean(_) => &[],
        };
        items.iter().map(move |item| ((attribute.as_str(), item.as_str()), 1.0 / items.len() as f64))
    });
    values.filter(|((_, item), _)| item.len() <= LONGEST_LABEL).take(MOST_LABELS)
}

/// How much each label is worth: twice the part of the player's cards that bear it.
fn favourite_labels<'a>(chosen: &[Line], face: impl Fn(CardIndex) -> &'a Face) -> HashMap<Label<'a>, f64> {
    let mut favourites = HashMap::new();
    for (label, _) in chosen.iter().flat_map(|line| labels(face(line.position))) {
        *favourites.entry(label).or_default() += 2.0 / chosen.len() as f64;
    }
    favourites
}
