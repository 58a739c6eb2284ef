//! Reads a deck list from a file. Nothing is stored.

use quarterdeck_files::{Charset, ImportedDeck};

use super::Unsaved;
use crate::auth::Visitor;
use crate::error::{Kind, Result};
use crate::service::{AppState, Requester};

/// A file that names another format is read in that one, if the visitor can see it.
///
/// `finish` runs on the worker too. A list with many problems makes megabytes of JSON, which would hold up a
/// request thread.
pub async fn import<T: Send + 'static>(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    format: String,
    file: impl AsRef<[u8]> + Clone + Send + 'static,
    charset: Charset,
    finish: fn(ImportedDeck) -> Result<T>,
) -> Result<T> {
    let read_in = |unsaved: Unsaved| {
        let file = file.clone();
        app.advising.run(requester, move || {
            let judge = unsaved.judge()?;
            let imported = quarterdeck_files::import(file.as_ref(), charset, &judge)?;
            let own_format = imported.format.clone();
            Ok((finish(ImportedDeck::new(imported, &judge))?, own_format))
        })
    };
    let (deck, own_format) = read_in(Unsaved::open(app, visitor, format.clone(), None).await?).await?;
    let Some(own_format) = own_format.filter(|own| *own != format) else { return Ok(deck) };
    match Unsaved::open(app, visitor, own_format, None).await {
        Ok(own) => Ok(read_in(own).await?.0),
        // The format is gone, hidden, or another server's.
        Err(error) if error.kind == Kind::Invalid => Ok(deck),
        Err(error) => Err(error),
    }
}
