//! A saved object for Tabletop Simulator: a pile for each zone, and a 1x1 sheet for each card.

use serde_json::{Map, Value as Json, json};

use super::{Environment, ExportError, Exported, ExportedLine};

/// The most physical cards in an export for Tabletop Simulator, which writes each one out.
pub(crate) const MAX_TABLETOP_CARDS: u32 = 2000;

pub(super) fn write(
    deck: &Exported,
    lines: &[ExportedLine],
    zones: &[String],
    environment: &dyn Environment,
) -> Result<String, ExportError> {
    if lines.iter().map(|line| line.count).sum::<u32>() > MAX_TABLETOP_CARDS {
        return Err(ExportError::TooLarge);
    }
    // Keys are unique across piles, since the game merges sheets by key when piles are stacked.
    let mut key = 0;
    let mut piles = Vec::new();
    let back = environment.card_back_url();
    for lines in lines.chunk_by(|left, right| left.pile == right.pile) {
        let zone = lines[0].pile;
        let transform = json!({
            "posX": 3 * piles.len(), "posY": 1, "posZ": 0,
            "rotX": 0, "rotY": 180, "rotZ": if zone == 0 { 180 } else { 0 },
            "scaleX": 1, "scaleY": 1, "scaleZ": 1,
        });
        let mut sheets = Map::new();
        let mut cards = Vec::new();
        for line in lines {
            let (_, card) = line.card.ok_or_else(|| ExportError::UnknownCard(line.id.clone()))?;
            key += 1;
            let sheet = json!({
                "FaceURL": environment.picture_url(card, line.chosen_set), "BackURL": back,
                "NumWidth": 1, "NumHeight": 1, "BackIsHidden": true,
            });
            let object = json!({
                "Name": "Card", "CardID": key * 100, "Nickname": card.face.name, "Transform": transform,
                "CustomDeck": {key.to_string(): sheet},
            });
            sheets.insert(key.to_string(), sheet);
            cards.extend(std::iter::repeat_n(object, line.count as usize));
        }
        let nickname = match deck.name {
            "" => zones[zone].clone(),
            name if zone == 0 => name.to_owned(),
            name => format!("{name} ({})", zones[zone]),
        };
        piles.push(match <[Json; 1]>::try_from(cards) {
            Ok([card]) => card,
            Err(cards) => json!({
                "Name": "DeckCustom", "Nickname": nickname, "Transform": transform, "CustomDeck": sheets,
                "DeckIDs": cards.iter().map(|card| &card["CardID"]).collect::<Vec<_>>(),
                "ContainedObjects": cards,
            }),
        });
    }
    Ok(json!({"ObjectStates": piles}).to_string())
}
