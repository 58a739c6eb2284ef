//! Which cards suit a list, judged without knowing the game.
//!
//! A designer's pool shows what a sound deck looks like: a list is steered toward its mix of types, and
//! toward its curve with a lean to the cheap end. Cards that are like the player's own come first, and
//! a card outside its default zone last. What similar decks play, where that is known, outweighs the mix and
//! the curve.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use indexmap::IndexSet;

use super::groups::Answer;
use super::pool::Pool;
use crate::advice::curve_attribute;
use crate::catalogue::{CardId, CardIndex, Face, Value};
use crate::deck::{DeckList, Line};

/// How many slots of a large pool are weighed, besides the player's own and the repair's.
const SAMPLE: usize = 400;
/// How many of a card's text and list values are compared with the player's cards.
const MOST_LABELS: usize = 12;
/// In bytes. Longer text is prose, which cards do not share.
const LONGEST_LABEL: usize = 40;
/// Further copies make a deck dependable up to about this many, and dull beyond.
const PLAYSET: u32 = 3;
/// Enough to put a card outside its default zone behind every other.
const ASIDE_PENALTY: f64 = 1e6;
/// What it adds to a copy's rating that any similar deck plays it, and again that all of them do.
const POPULAR_BONUS: f64 = 50.0;

/// A card that decks like the player's hold.
#[derive(Debug, Clone, PartialEq)]
pub struct Popular {
    pub card: CardId,
    /// The part of those decks that hold it, from 0 to 1.
    pub share: f64,
    /// How many copies they usually hold.
    pub copies: u32,
}

/// A type, or a point on the curve, within a zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Category<'a> {
    Type(&'a str),
    Curve(Option<i64>),
}

/// A slot that the repair may fill or empty.
pub(super) struct SlotOption {
    pub(super) slot: usize,
    /// The copies that are settled.
    pub(super) count: u32,
    zone: usize,
    /// The counts that a copy would raise toward what the player wrote in a wrong zone.
    misplaced: Range<u32>,
    categories: [usize; 2],
    /// What the card is worth whatever else is settled.
    bias: f64,
    /// What each copy is worth besides, up to `usual_copies`.
    popularity: f64,
    usual_copies: u32,
}

pub(super) struct Preferences {
    /// In the order of slots.
    pub(super) options: Vec<SlotOption>,
    /// The part of its zone that each category should be.
    shares: Vec<f64>,
    in_category: Vec<f64>,
    in_zone: Vec<f64>,
}

impl Preferences {
    /// Starts with the player's copies that the answer keeps.
    pub(super) fn new(pool: &Pool, list: &DeckList, answer: &Answer, popular: &[Popular]) -> Self {
        let catalogue = pool.judge.catalogue();
        let face = |card: CardIndex| &catalogue.card(card).face;
        let curve = curve_attribute(catalogue.system())
            .and_then(|name| catalogue.system().attributes.get_index_of(name));
        let chosen = pool.judge.resolve(list).lines;
        let written: HashMap<_, _> =
            chosen.iter().filter_map(|line| Some((pool.slot_of(line)?, line.count))).collect();
        let favourites = favourite_labels(&chosen, face);

        let popular: HashMap<_, _> = popular
            .iter()
            .filter_map(|popular| Some((catalogue.index_of(popular.card.as_str())?, popular)))
            .collect();
        let is_wanted =
            |slot: usize| written.contains_key(&slot) || popular.contains_key(&pool.slots[slot].card);

        let mut categories = IndexSet::new();
        let options = shortlist(answer, is_wanted).into_iter().map(|slot| {
            let Line { card, zone, count: held } = pool.slots[slot];
            let face = face(card);
            let both = [
                Category::Type(&face.kind),
                Category::Curve(curve.and_then(|curve| catalogue.integer(card, curve))),
            ];
            let likeness: f64 =
                labels(face).filter_map(|(label, vote)| Some(vote * favourites.get(&label)?)).sum();
            let is_aside = zone != catalogue.zones_of(card)[0];
            SlotOption {
                slot,
                count: 0,
                zone,
                misplaced: held..written.get(&slot).copied().unwrap_or(0),
                categories: both.map(|category| categories.insert_full((zone, category)).0),
                bias: likeness - if is_aside { ASIDE_PENALTY } else { 0.0 },
                popularity: popular.get(&card).map_or(0.0, |popular| POPULAR_BONUS * (1.0 + popular.share)),
                usual_copies: popular.get(&card).map_or(0, |popular| popular.copies),
            }
        });
        let options: Vec<_> = options.collect();
        let mut preferences = Self {
            shares: shares(&options, &categories),
            options,
            in_category: vec![0.0; categories.len()],
            in_zone: vec![0.0; catalogue.system().zones.len()],
        };
        for index in 0..preferences.options.len() {
            let slot = preferences.options[index].slot;
            preferences.settle(index, answer.counts[slot].min(pool.slots[slot].count) as i32);
        }
        preferences
    }

    /// Records that copies have joined the list, or left it.
    pub(super) fn settle(&mut self, option: usize, copies: i32) {
        let option = &mut self.options[option];
        option.count = option.count.saturating_add_signed(copies);
        option.categories.iter().for_each(|category| self.in_category[*category] += f64::from(copies));
        self.in_zone[option.zone] += f64::from(copies);
    }

    /// How welcome a copy is, in cards by which the list falls short of its categories. With a `change` of
    /// 1 it is the next copy, and with -1 the last.
    pub(super) fn rating(&self, option: usize, change: i32) -> f64 {
        let SlotOption { count, zone, misplaced, categories, bias, popularity, usual_copies, .. } =
            &self.options[option];
        if misplaced.contains(count) {
            // The player chose this copy, and only put it in the wrong zone.
            return f64::MAX;
        }
        let shortfall = |category: &usize| {
            self.shares[*category] * (self.in_zone[*zone] + 1.0) - self.in_category[*category]
        };
        let repetition = match *count {
            0 => 0.0,
            1..PLAYSET => 1.0,
            _ => -f64::from(*count),
        };
        let is_usual = count + u32::from(change > 0) <= *usual_copies;
        categories.iter().map(shortfall).sum::<f64>()
            + bias
            + repetition
            + if is_usual { *popularity } else { 0.0 }
    }
}

/// The slots that are in use or wanted, and a sample of the available ones in which a small group still has its place.
fn shortlist(answer: &Answer, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    let available = || (0..answer.most.len()).filter(|slot| answer.most[*slot] > 0);
    let stride = available().count().div_ceil(SAMPLE);
    let mut seen = vec![0_usize; answer.group.iter().max().map_or(0, |last| last + 1)];
    let is_listed = |slot: &usize| {
        let group = answer.group[*slot];
        seen[group] += 1;
        // Where nearly every card is a group of its own, the groups are sampled too.
        let turn = if seen.len() > SAMPLE { *slot } else { seen[group] - 1 };
        turn.is_multiple_of(stride) || answer.counts[*slot] > 0 || is_wanted(*slot)
    };
    available().filter(is_listed).collect()
}

/// Each category's part of its zone in the pool. On the curve, the most expensive card weighs a third of the cheapest.
fn shares(options: &[SlotOption], categories: &IndexSet<(usize, Category)>) -> Vec<f64> {
    let mut sizes = vec![0.0; categories.len()];
    options.iter().flat_map(|option| option.categories).for_each(|category| sizes[category] += 1.0);
    let mut scales = BTreeMap::<_, BTreeMap<Category, usize>>::new();
    for (index, (zone, category)) in categories.iter().enumerate() {
        scales.entry((*zone, matches!(category, Category::Curve(_)))).or_default().insert(*category, index);
    }
    for ((_, is_curve), scale) in scales {
        if is_curve {
            let steps = (scale.len() as f64 - 1.0).max(1.0);
            scale
                .values()
                .zip(0..)
                .for_each(|(category, step)| sizes[*category] *= 3.0 - 2.0 * f64::from(step) / steps);
        }
        let whole: f64 = scale.values().map(|category| sizes[*category]).sum();
        scale.values().for_each(|category| sizes[*category] /= whole);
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
    for (label, _) in chosen.iter().flat_map(|line| labels(face(line.card))) {
        *favourites.entry(label).or_default() += 2.0 / chosen.len() as f64;
    }
    favourites
}
