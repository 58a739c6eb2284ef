//! Refuses a sheet that would undo an erratum which another set's sheet has made.
//!
//! Sheets are uploaded one at a time, so an erratum to a reprinted card has to be taken from the first of them.
//! Without this check, an outdated sheet of another set would then silently take it back.

use quarterdeck_cards::catalogue::{Face, System};
use quarterdeck_cards::json::FieldError;

use crate::error::{Error, Evidence, Kind, Result};
use crate::store::Connection;
use crate::store::catalogue::history::{self, SourcedFace};
use crate::store::catalogue::{CardChanges, RevisedReprint, StoredSystem};

const MOST_LISTED: usize = 100;

pub(super) fn check(connection: &mut Connection, before: &StoredSystem, cards: &CardChanges) -> Result<()> {
    let ids = Vec::from_iter(cards.guarded.iter().map(|reprint| reprint.card.as_str()));
    let version = before.layer_version(quarterdeck_cards::catalogue::author_of(&cards.set));
    let histories = history::faces_of(connection, &ids, version)?;
    let sentences = cards.guarded.iter().filter_map(|reprint| {
        let history = histories.get(reprint.card.as_str())?;
        let other = undone_set(reprint, history, before.catalogue().system())?;
        Some(format!("The sheets of `{}` and `{other}` disagree about {}.", cards.set, reprint.card))
    });
    let sentences: Vec<_> = sentences.take(MOST_LISTED).collect();
    let Some(first) = sentences.first() else { return Ok(()) };
    let detail = format!(
        "{first} This sheet has the card as it was before the other revised it. \
         Make the rows alike, or send `allow_reverts=true` to take the erratum back."
    );
    let errors = sentences.iter().map(|sentence| FieldError::new("", sentence)).collect();
    Err(Error::new(Kind::Invalid, "sheets_disagree", detail).with(Evidence { errors, ..Evidence::default() }))
}

/// The other set whose sheet made the card's newest revision, if the new face is that of an earlier one.
fn undone_set<'a>(reprint: &RevisedReprint, history: &'a [SourcedFace], system: &System) -> Option<&'a str> {
    let ((_, source), earlier) = history.split_last()?;
    let source = source.as_deref().filter(|source| reprint.other_sets.iter().any(|set| set == source))?;
    // Former names add up, so going back to a name leaves one more of them.
    let bare = |face: &Face| Face { formerly: Vec::new(), ..face.clone() };
    earlier.iter().any(|(face, _)| system.look_alike(&bare(face), &bare(&reprint.face))).then_some(source)
}
