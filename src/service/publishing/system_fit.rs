//! Whether a system's cards and formats fit a new definition.

use quarterdeck_cards::catalogue::{AttributeKind, Card, System, Value};
use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_cards::snapshot::Snapshot;

use crate::error::Result;

/// Refuses a definition that the owner's cards in print, or the owner's formats, would not fit.
pub(super) fn check_fit(snapshot: &Snapshot, definition: &System) -> Result<()> {
    let catalogue = snapshot.catalogue();
    let current = catalogue.system();
    if current.has_structure_of(definition) {
        return Ok(());
    }
    let in_print =
        || catalogue.cards_of(None).map(|card| &**catalogue.card(card)).filter(|card| !card.is_withdrawn());
    let dropped_types = current.types.keys().filter(|kind| !definition.types.contains_key(*kind));
    let type_faults = dropped_types.filter_map(|kind| {
        let card = in_print().find(|card| {
            card.face.kind == *kind || card.face.back.as_ref().is_some_and(|back| back.kind == *kind)
        })?;
        Some(FieldError::new("/types", format!("The card {} is of the type `{kind}`.", card.id)))
    });
    let altered =
        current.attributes.iter().filter(|(name, kind)| definition.attributes.get(*name) != Some(kind));
    let attribute_faults = altered.filter_map(|(name, _)| {
        let misfit = |card: &Card| {
            let on_back = card.face.back.as_ref().and_then(|back| back.attributes.get(name));
            let mut values = card.values(name).chain(on_back);
            let value = values.find(|value| !fits(value, definition.attributes.get(name)))?;
            let value =
                if current.is_private(name) { "a private value".to_owned() } else { value.to_string() };
            Some(format!("The card {} has `{name}`: {value}. Take that out of its sheet first.", card.id))
        };
        Some(FieldError::new(format!("/attributes{}", step(name)), in_print().find_map(misfit)?))
    });
    let mut faults: Vec<_> = type_faults.chain(attribute_faults).collect();
    if faults.is_empty() && snapshot.official_formats(snapshot.owner().into()).next().is_some() {
        let mut trial = snapshot.clone();
        trial.redefine(definition.clone());
        faults.extend(trial.official_formats(trial.owner().into()).filter_map(|format| {
            Some(FieldError::new(
                "",
                format!("The format `{}` would break at {}", format.id, trial.defect(format)?),
            ))
        }));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn fits(value: &Value, kind: Option<&AttributeKind>) -> bool {
    match (value, kind) {
        (Value::Text(mark), Some(AttributeKind::Integer)) => Value::MARKS.contains(&mark.as_str()),
        (Value::Integer(_), Some(AttributeKind::Integer))
        | (Value::Text(_), Some(AttributeKind::Text))
        | (Value::List(_), Some(AttributeKind::List))
        | (Value::Boolean(_), Some(AttributeKind::Boolean)) => true,
        _ => false,
    }
}
