//! Deletes an account. One short transaction ends its sign-ins and hides its decks and games, and a job then
//! deletes the rows. The user's own row stays, so that the name is never reissued.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::password_check::PasswordCheck;
use crate::auth::{Caller, Secret};
use crate::error::Result;
use crate::ids::Username;
use crate::service::games::{Status, account_data};
use crate::service::jobs::{self, Job, Next};
use crate::service::{AppState, community, publishing, simulations};
use crate::store::accounts::{self, User};
use crate::store::{Tx, collections, decks, idempotency, picture_secrets, reports, stored_bytes};
use crate::time::Timestamp;

pub async fn delete(app: &AppState, caller: &Caller, password: Secret, from: IpAddr) -> Result<()> {
    let checked = PasswordCheck::of_caller(app, caller, password, "/password", from).await?;
    let closed = app.database.write(move |tx| {
        let user = User { password_hash: None, is_admin: false, ..checked.lock_user(tx)? };
        accounts::update_user(tx, &user)?;
        accounts::revoke_all(tx, &user.id)?;
        picture_secrets::delete_all_of(tx, &user.id)?;
        let job = DeleteUserData(user.id);
        jobs::schedule(tx, &job, Some(&job.0), Timestamp::now())?;
        Ok(job)
    });
    // The account is deleted whatever comes of the wait, since the job is stored.
    jobs::wait_for(app, &closed.await?).await;
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct DeleteUserData(Username);

impl Job for DeleteUserData {
    const KIND: &'static str = "delete_user_data";

    fn slots() -> usize {
        2
    }

    async fn run(&self, app: &AppState) -> Result<Next> {
        let user = self.0.clone();
        if jobs::in_short_transactions(&app.database, move |tx| delete_shared(tx, &user)).await? != Next::Done
        {
            return Ok(Next::Again);
        }
        // After the decks and tables, so that the user's own keep nothing alive.
        publishing::delete_user_data(app, &self.0).await?;
        let user = self.0.clone();
        jobs::in_short_transactions(&app.database, move |tx| {
            let found_any = delete_rest(tx, &user)?;
            if !found_any {
                stored_bytes::delete(tx, &user)?;
                decks::feed::delete(tx, &user)?;
                tx.erase_deleted_rows();
            }
            Ok(found_any)
        })
        .await
    }
}

/// One step of what other users wait on, or what keeps published work in use.
fn delete_shared(tx: &mut Tx, user: &Username) -> Result<bool> {
    Ok(account_data::delete_some_user_data(tx, user, Status::Waiting)?
        || account_data::delete_some_user_data(tx, user, Status::Active)?
        || community::delete_some_user_data(tx, user)?
        || decks::delete_some_of(tx, user)?)
}

fn delete_rest(tx: &mut Tx, user: &Username) -> Result<bool> {
    Ok(simulations::delete_some_user_data(tx, user)?
        || simulations::tunings::delete_some_user_data(tx, user)?
        || account_data::delete_some_user_data(tx, user, Status::Finished)?
        || collections::delete_one_of(tx, user)?
        // Someone may have reported the user's work while it was being deleted.
        || reports::delete_some_of(tx, user)?
        || idempotency::delete_some_of(tx, user)?)
}
