//! Rules that ship on a card, and apply in every format while it is in the deck.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use serde::de::IgnoredAny;

use super::compiled::Compiled;
use super::constraint::Constraint;
use super::lower::{Lowered, Setting, lower};
use super::rule::RuleKind;
use super::{FormatSpec, Rule, RuleSource};
use crate::catalogue::{CardId, CardIndex, CardSet, Catalogue, SetId, System};
use crate::json::{self, FieldError};
use crate::query::{MAX_WORDS, Relation, Syntax};

/// The most characters in one card's rules, written without spaces between tokens.
pub const MAX_DECK_RULES_LENGTH: usize = 20_000;

/// In terms. A card's rules keep no sets, so each of their words may scan a vocabulary on every use.
const WORD_COST: usize = 16;

/// Reads and checks a sheet's `deck_rules` cell: a JSON array of rules.
///
/// ```
/// use quarterdeck_cards::deck::read_deck_rules;
///
/// let snapshot = quarterdeck_cards::example::snapshot();
/// let system = snapshot.catalogue().system();
/// assert!(read_deck_rules(r#"[{"kind": "copies", "code": "singleton", "max": 1}]"#, "tide", system).is_ok());
/// let fault = read_deck_rules(r#"[{"kind": "forbid", "code": "no", "of": "cots>1"}]"#, "tide", system);
/// assert!(fault.is_err_and(|message| message.starts_with("At /0/of: There is no field `cots`.")));
/// ```
pub fn read_deck_rules(text: &str, system_id: &str, system: &System) -> Result<Vec<Rule>, String> {
    let too_long = || format!("A card's deck rules have at most {MAX_DECK_RULES_LENGTH} characters.");
    // Indentation does not count, but a cell far past the limit is not worth parsing.
    if text.len() > 16 * MAX_DECK_RULES_LENGTH {
        return Err(too_long());
    }
    let located = |fault: FieldError| match fault.pointer.as_str() {
        _ if text.contains(['“', '”']) && serde_json::from_str::<IgnoredAny>(text).is_err() => {
            "This is not JSON. Its quotes must be straight.".to_owned()
        }
        "" => format!("This is not a JSON array of rules: {}", fault.message),
        pointer => format!("At {pointer}: {}", fault.message),
    };
    let rules: Vec<Rule> = json::from_slice(text.as_bytes()).map_err(located)?;
    let compact = serde_json::to_string(&rules).unwrap_or_default();
    if compact.chars().count() > MAX_DECK_RULES_LENGTH {
        return Err(too_long());
    }
    if compact.contains("\\u0000") {
        return Err("Text may not hold NUL.".to_owned());
    }
    let card = CardId::new(system_id, "");
    let mut words = 0;
    let mut comparisons = 0;
    for (index, lowered) in lower_all(&rules, &card, system, &[], &Arc::default()).enumerate() {
        if let Some(fault) = lowered.faults.into_iter().next() {
            return Err(located(fault.within(&format!("/{index}"))));
        }
        words += lowered.constraint.size.words;
        comparisons += lowered.constraint.size.comparisons;
    }
    if words > MAX_WORDS || comparisons > FormatSpec::MAX_COMPARISONS {
        let most = FormatSpec::MAX_COMPARISONS;
        return Err(format!(
            "A card's deck rules have at most {MAX_WORDS} words to look for, and {most} tests of attributes."
        ));
    }
    Ok(rules)
}

fn lower_all<'a>(
    rules: &'a [Rule],
    card: &'a CardId,
    system: &'a System,
    anchors: &'a [String],
    sets: &'a Arc<[SetId]>,
) -> impl Iterator<Item = Lowered> {
    let setting = Setting {
        system_id: card.system(),
        system,
        syntax: Syntax::Current,
        anchors,
        sets,
        is_on_card: true,
    };
    rules.iter().enumerate().map(move |(index, rule)| {
        let source =
            RuleSource { format: None, card: Some(card.clone()), pointer: format!("/deck_rules/{index}") };
        lower(rule, source, setting)
    })
}

/// One card's rules, lowered for one format.
#[derive(Debug, Default)]
pub(crate) struct CardRules {
    /// Those that mention an anchor which the format lacks are left out.
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) relations: Vec<(usize, Relation)>,
    /// Why they no longer fit the system, if it has changed since the upload.
    pub(crate) defect: Option<FieldError>,
    /// The sum of the rules' [`Size::cost`](super::constraint::Size::cost).
    pub(crate) cost: usize,
}

/// It holds only the system owner's cards, since a compiled format outlives fans' edits.
#[derive(Debug, Default)]
pub(super) struct CardRulesCache {
    lowered: RwLock<HashMap<CardIndex, Arc<CardRules>>>,
    official: OnceLock<Vec<Arc<CardRules>>>,
    /// Those of `official` that have an allowance.
    allowing: OnceLock<Vec<Arc<CardRules>>>,
    cards: OnceLock<CardSet>,
}

impl Compiled {
    /// `None` for a card without rules.
    pub(crate) fn rules_of(&self, catalogue: &Catalogue, card: CardIndex) -> Option<Arc<CardRules>> {
        let has_rules = if catalogue.is_fan_card(card) {
            !catalogue.card(card).face.deck_rules.is_empty()
        } else {
            self.cards_with_rules(catalogue).contains(card)
        };
        if !has_rules {
            return None;
        }
        let cache = &self.card_rules.lowered;
        let cached = cache.read().unwrap_or_else(PoisonError::into_inner).get(&card).cloned();
        cached.or_else(|| {
            let rules = Arc::new(self.lower_card(catalogue, card));
            if !catalogue.is_fan_card(card) {
                cache.write().unwrap_or_else(PoisonError::into_inner).insert(card, Arc::clone(&rules));
            }
            Some(rules)
        })
    }

    fn lower_card(&self, catalogue: &Catalogue, card: CardIndex) -> CardRules {
        let card = catalogue.card(card);
        let mut rules = CardRules::default();
        for lowered in
            lower_all(&card.face.deck_rules, &card.id, catalogue.system(), &self.anchor_names, &self.sets)
        {
            rules.cost += lowered.constraint.size.cost() + WORD_COST * lowered.constraint.size.words;
            if let Some(fault) = lowered.faults.into_iter().next() {
                rules.defect.get_or_insert(fault.within(&lowered.constraint.source.pointer));
            } else if lowered.missing_anchors.is_empty() {
                rules.relations.extend(lowered.relations);
                rules.constraints.push(lowered.constraint);
            }
        }
        rules
    }

    /// Those of the system owner's cards that carry rules.
    pub(super) fn cards_with_rules(&self, catalogue: &Catalogue) -> &CardSet {
        let has_rules = |card: &CardIndex| !catalogue.card(*card).face.deck_rules.is_empty();
        self.card_rules.cards.get_or_init(|| catalogue.cards_of(None).filter(has_rules).collect())
    }

    /// Every rule that an official card carries.
    pub(super) fn rules_on_cards(
        &self,
        catalogue: &Catalogue,
    ) -> impl Iterator<Item = &Constraint> + use<'_> {
        self.official_rules(catalogue).iter().flat_map(|rules| &rules.constraints)
    }

    /// Every allowance that an official card carries. They are kept apart, since each barred card needs them.
    pub(super) fn allowances_on_cards(
        &self,
        catalogue: &Catalogue,
    ) -> impl Iterator<Item = &Constraint> + use<'_> {
        let allows = |rules: &&Arc<CardRules>| rules.constraints.iter().any(Constraint::is_allowance);
        let find = || self.official_rules(catalogue).iter().filter(allows).cloned().collect();
        let allowing = self.card_rules.allowing.get_or_init(find);
        allowing.iter().flat_map(|rules| &rules.constraints).filter(|rule| rule.is_allowance())
    }

    /// The rules of the pool's fan cards that have an allowance. They are lowered anew for each search, so only
    /// the first few cards count.
    pub(crate) fn allowing_fan_cards(&self, catalogue: &Catalogue) -> Vec<Arc<CardRules>> {
        const MOST_CARDS: usize = 50;
        const MOST_COST: usize = 1000;
        let is_allowance = |rule: &Rule| matches!(rule.kind, RuleKind::Allow { .. });
        let allows = |card: &CardIndex| catalogue.card(*card).face.deck_rules.iter().any(is_allowance);
        let cards: CardSet = self.added_cards(catalogue).filter(allows).collect();
        let mut cost = 0;
        let is_affordable = |rules: &Arc<CardRules>| {
            cost += rules.cost;
            cost <= MOST_COST
        };
        let rules = cards.iter().take(MOST_CARDS).filter_map(|card| self.rules_of(catalogue, card));
        rules.take_while(is_affordable).collect()
    }

    fn official_rules(&self, catalogue: &Catalogue) -> &[Arc<CardRules>] {
        let lower_official =
            || catalogue.official().iter().filter_map(|card| self.rules_of(catalogue, card)).collect();
        self.card_rules.official.get_or_init(lower_official)
    }
}
