//! Reads the files of art, and finds the cards that need printing again.

use std::collections::BTreeSet;
use std::sync::Arc;

use quarterdeck_cards::catalogue::CardId;

use super::LoadedSystem;
use crate::error::{Error, Result};
use crate::pictures::Size;
use crate::service::AppState;
use crate::store::Connection;
use crate::store::catalogue::art::files;
use crate::store::catalogue::{LayerId, history, versions};

/// A card's art as a JPEG. It is `None` if the art was removed a moment ago. The caller has checked access.
pub async fn art_file(app: &AppState, card: &CardId, hash: &str, size: Size) -> Result<Option<Vec<u8>>> {
    let layer = LayerId::new(card.system(), card.author());
    let hash = hash.to_owned();
    let read = if size == Size::Small { files::small } else { files::large };
    app.database.read(move |connection| read(connection, &layer, &hash)).await
}

/// Those of some cards whose face, printings or art have changed since a version of one layer, or in the other
/// layers since the moment of that version. Version 0 is before the layer began.
pub async fn changed_among(
    app: &AppState,
    system: &Arc<LoadedSystem>,
    cards: impl Iterator<Item = &CardId>,
    (fan, version): (Option<&str>, i64),
) -> Result<BTreeSet<String>> {
    let authors: BTreeSet<_> = cards.map(CardId::author).collect();
    let layers: Vec<_> = authors.into_iter().map(|author| system.layer_id(author)).collect();
    let counted = system.layer_id(fan);
    let system = Arc::clone(system);
    let read = move |connection: &mut Connection| {
        let moment = versions::published_at(connection, &counted, version)?;
        if moment.is_none() && version != 0 {
            let newest = system.layer_version(counted.fan());
            let message = format!("There is no version {version}. The newest is {newest}.");
            return Err(Error::field("unknown_version", "/since", message));
        }
        let mut changed = BTreeSet::new();
        for layer in layers {
            let version = match moment.filter(|_| layer != counted) {
                Some(moment) => versions::at(connection, &layer, moment)?,
                None => version,
            };
            changed.extend(history::changed_cards(connection, &system, layer.fan(), version)?);
        }
        Ok(changed)
    };
    app.database.read(read).await
}
