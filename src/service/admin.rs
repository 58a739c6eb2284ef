//! What an operator does to users, decks and games. Running nodes hear of it as of any other change.

use crate::auth::{Secret, password};
use crate::error::{Error, Result};
use crate::ids::{GameId, Username, random_id};
use crate::store::accounts::{self, User};
use crate::store::{Tx, games, picture_secrets};

pub fn set_admin(tx: &mut Tx, user: &Username, is_admin: bool) -> Result<()> {
    change(tx, user, |user| User { is_admin, ..user })
}

/// A suspended user's tokens are refused but kept, so they work again on reinstatement.
pub fn set_suspended(tx: &mut Tx, user: &Username, is_suspended: bool) -> Result<()> {
    change(tx, user, |user| User { is_suspended, ..user })
}

/// Sets a random password, and ends every sign-in, token, app and link to private pictures.
pub fn reset_password(tx: &mut Tx, user: &Username) -> Result<Secret> {
    let password = Secret::from(random_id());
    let password_hash = Some(password::hash(&password)?);
    change(tx, user, |user| User { password_hash, ..user })?;
    picture_secrets::delete_all_of(tx, user)?;
    accounts::revoke_all(tx, user).map(|()| password)
}

fn change(tx: &mut Tx, user: &Username, edit: impl FnOnce(User) -> User) -> Result<()> {
    let user = accounts::lock_user(tx, user)?.ok_or_else(|| Error::not_found("user"))?;
    accounts::update_user(tx, &edit(user))
}

/// Deletes a game, since who may see one is fixed when its table opens.
pub fn take_down_game(tx: &mut Tx, id: &GameId) -> Result<()> {
    games::lock(tx, id)?;
    games::version(tx, id)?.ok_or_else(|| Error::not_found("game"))?;
    games::delete(tx, id)
}
