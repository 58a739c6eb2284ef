//! Signed links to private pictures, for programs such as Cockatrice that cannot send a token.
//!
//! A user has one secret for each system. A link's key is that secret's id and an HMAC of the picture's
//! subject, so it opens that one picture, and deleting the secret revokes every link.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use quarterdeck_cards::catalogue::{Card, Printing, Viewer, system_of};
use sha2::Sha256;

use super::AppState;
use super::catalogue::LoadedSystem;
use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::{Username, random_id, random_text};
use crate::service::accounts::hold_account;
use crate::store::picture_secrets::{self, PictureSecret};
use crate::time::Timestamp;

/// 128 bits of the HMAC.
const SIGNATURE_BYTES: usize = 16;

/// Makes the keys of one user's links in one system.
pub struct Signer(PictureSecret);

impl Signer {
    /// The key for a card's picture, or with `None` for the card back.
    pub fn key(&self, card: Option<&Card>) -> String {
        let signature = self.mac(card).map(|mac| mac.finalize().into_bytes()[..SIGNATURE_BYTES].to_vec());
        format!("{}.{}", self.0.id, BASE64_URL_SAFE_NO_PAD.encode(signature.unwrap_or_default()))
    }

    fn has_signed(&self, card: Option<&Card>, signature: &str) -> bool {
        let signature =
            BASE64_URL_SAFE_NO_PAD.decode(signature).ok().filter(|bytes| bytes.len() == SIGNATURE_BYTES);
        // The comparison takes constant time.
        self.mac(card)
            .zip(signature)
            .is_some_and(|(mac, signature)| mac.verify_truncated_left(&signature).is_ok())
    }

    fn mac(&self, card: Option<&Card>) -> Option<Hmac<Sha256>> {
        let subject = card.map_or("back", |card| card.id.as_str());
        Some(Hmac::new_from_slice(self.0.secret.as_bytes()).ok()?.chain_update(subject))
    }
}

/// The caller's signer for a system, made on first use.
pub async fn signer(app: &AppState, caller: &Caller, system: &str) -> Result<Signer> {
    let new = PictureSecret {
        id: random_id(),
        user_id: caller.require(Scope::CatalogueRead)?.clone(),
        system_id: system.to_owned(),
        secret: random_text(52),
        created_at: Timestamp::now(),
    };
    let user = new.user_id.clone();
    let system = system.to_owned();
    if let Some(secret) =
        app.database.read(move |connection| picture_secrets::find(connection, &user, &system)).await?
    {
        return Ok(Signer(secret));
    }
    let stored = app.database.write(move |tx| {
        hold_account(tx, &new.user_id)?;
        picture_secrets::insert(tx, &new)?;
        picture_secrets::find(tx, &new.user_id, &new.system_id)
    });
    stored.await?.map(Signer).ok_or_else(|| Error::not_found("system"))
}

/// A system whose pictures a request may see, by its own token or by a link's key.
pub struct Access {
    pub system: Arc<LoadedSystem>,
    issuer: Option<Username>,
}

impl Access {
    /// The user who signed the link, or else the visitor.
    pub fn viewer<'a>(&'a self, visitor: &'a Visitor) -> Viewer<'a> {
        self.issuer.as_deref().map_or(visitor.catalogue_viewer(), Viewer::User)
    }
}

/// The card has only the printings that may be drawn.
pub async fn open_card(
    app: &AppState,
    visitor: &Visitor,
    id: &str,
    key: Option<&str>,
) -> Result<(Access, Card)> {
    let missing = || Error::not_found("card");
    let system = app.catalogues.get(system_of(id)).await?.ok_or_else(missing)?;
    let index = system.catalogue().index_of(id).ok_or_else(missing)?;
    let mut card = Card::clone(system.catalogue().card(index));
    let access = Access { issuer: issuer(app, key, &system, Some(&card)).await?, system };
    let viewer = access.viewer(visitor);
    if !access.system.is_visible_to(viewer) || !access.system.catalogue().is_visible(index, viewer) {
        return Err(missing());
    }
    // Its owner still sees a set that an admin took down, but a link does not show it.
    card.printings
        .retain(|printing| access.issuer.is_none() || !access.system.is_set_taken_down(&printing.set));
    Ok((access, card))
}

pub async fn open_back(app: &AppState, visitor: &Visitor, system: &str, key: Option<&str>) -> Result<Access> {
    let missing = || Error::not_found("system");
    let system = app.catalogues.get(system).await?.ok_or_else(missing)?;
    let access = Access { issuer: issuer(app, key, &system, None).await?, system };
    if access.system.is_visible_to(access.viewer(visitor)) { Ok(access) } else { Err(missing()) }
}

/// The user as whom a key shows a card's picture, or with `None` the back; `None` if it opens nothing.
async fn issuer(
    app: &AppState,
    key: Option<&str>,
    system: &LoadedSystem,
    card: Option<&Card>,
) -> Result<Option<Username>> {
    let is_id = |(id, _): &(&str, &str)| id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let Some((id, signature)) = key.and_then(|key| key.split_once('.')).filter(is_id) else {
        return Ok(None);
    };
    let id = id.to_owned();
    let found = app.database.read(move |connection| picture_secrets::find_active(connection, &id)).await?;
    let Some(signer) = found.map(Signer) else { return Ok(None) };
    let is_valid = signer.0.system_id == system.catalogue().id().as_str()
        && signer.has_signed(card, signature)
        && system.is_visible_to(Viewer::User(&signer.0.user_id))
        && may_be_shown(system, card);
    Ok(is_valid.then_some(signer.0.user_id))
}

/// Its owner still sees what an admin took down and the cards of a deleted set, but a link does not show them.
fn may_be_shown(system: &LoadedSystem, card: Option<&Card>) -> bool {
    let is_in_print = |printing: &Printing| {
        system.catalogue().set(&printing.set).is_some() && !system.is_set_taken_down(&printing.set)
    };
    !system.row.is_taken_down && card.is_none_or(|card| card.printings.iter().any(is_in_print))
}

/// The systems in which the caller has links, each with when the first was made.
pub async fn list(app: &AppState, caller: &Caller) -> Result<Vec<(String, Timestamp)>> {
    let user = caller.require(Scope::CatalogueRead)?.clone();
    let secrets = app.database.read(move |connection| picture_secrets::all_of(connection, &user)).await?;
    Ok(secrets.into_iter().map(|secret| (secret.system_id, secret.created_at)).collect())
}

pub async fn revoke(app: &AppState, caller: &Caller, system: String) -> Result<()> {
    let user = caller.require(Scope::CatalogueWrite)?.clone();
    let is_deleted = app.database.write(move |tx| picture_secrets::delete(tx, &user, &system)).await?;
    is_deleted.then_some(()).ok_or_else(|| Error::not_found("picture link"))
}
