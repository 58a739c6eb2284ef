//! Turns a bearer token into a caller.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use quick_cache::sync::Cache;

use crate::auth::{Caller, GrantKind, PERSONAL_TOKEN_PREFIX, Scopes, Secret, Signer, invalid_token};
use crate::error::{Error, Kind, Result, TokenFault};
use crate::ids::GrantId;
use crate::service::limits::Limits;
use crate::store::accounts::Grant;
use crate::store::{Change, Connection, Database, accounts, settings};
use crate::time::Timestamp;

const CACHED_CALLERS: usize = 10_000;
/// How long a revoked token can go on working on a node that cannot hear of the revocation.
const CACHE_TTL: Duration = Duration::from_secs(5);

pub struct Authenticator {
    pub(super) signer: Signer,
    database: Arc<Database>,
    /// By grant id, or by the hash of a personal token.
    callers: Cache<String, CachedCaller>,
    /// Goes up with every change to an account, which invalidates every entry cached before it.
    epoch: Arc<AtomicU64>,
}

#[derive(Clone)]
struct CachedCaller {
    caller: Caller,
    epoch: u64,
    until: Timestamp,
}

impl Authenticator {
    pub async fn start(database: &Arc<Database>, secret: Option<Secret>) -> anyhow::Result<Arc<Self>> {
        let secret = match secret {
            Some(secret) => secret,
            None => database
                .write(|tx| settings::get_or_insert(tx, "jwt_secret", Secret::random("").expose()))
                .await?
                .into(),
        };
        let epoch = Arc::new(AtomicU64::new(0));
        let listener_epoch = Arc::clone(&epoch);
        database.on_change(move |change| {
            if matches!(change, Change::Account(_) | Change::Anything) {
                listener_epoch.fetch_add(1, Ordering::SeqCst);
            }
        });
        let signer = Signer::new(&secret)?;
        let database = Arc::clone(database);
        Ok(Arc::new(Self { signer, database, callers: Cache::new(CACHED_CALLERS), epoch }))
    }

    pub async fn authenticate(&self, token: &Secret, limits: &Limits, address: IpAddr) -> Result<Caller> {
        let is_personal = token.expose().starts_with(PERSONAL_TOKEN_PREFIX);
        let (key, scopes) = match is_personal {
            true => (token.hash(), None),
            false => self.signer.verify(token).map(|(grant, scopes)| (grant.0, Some(scopes)))?,
        };
        // A token that has worked here goes on working, whatever else is sent from its address.
        if !self.callers.contains_key(&key) {
            limits.check_token_lookup(address)?;
        }
        let found = self.caller(&key, is_personal).await;
        if found.as_ref().is_err_and(|error| error.kind == Kind::Unauthenticated) {
            self.callers.remove(&key);
            limits.count_failed_token_lookup(address);
        }
        let caller = found?;
        Ok(Caller { scopes: scopes.map_or(caller.scopes, |scopes| caller.scopes.within(scopes)), ..caller })
    }

    /// The caller as it is now, for a request that lasts. It fails once the grant has ended.
    pub(in crate::service) async fn recheck(&self, caller: &Caller) -> Result<Caller> {
        let current = self.caller(&caller.grant.0, false).await?;
        Ok(Caller { scopes: current.scopes.within(caller.scopes), ..current })
    }

    async fn caller(&self, key: &str, is_personal: bool) -> Result<Caller> {
        let epoch = self.epoch.load(Ordering::SeqCst);
        let now = Timestamp::now();
        if let Some(known) = self.callers.get(key).filter(|known| known.epoch == epoch && now < known.until) {
            return Ok(known.caller);
        }
        let lookup = key.to_owned();
        let (caller, grant) = self
            .database
            .read(move |connection| {
                let grant = match is_personal {
                    true => accounts::secret(connection, &lookup)?.ok_or_else(invalid_token)?.0,
                    false => GrantId(lookup),
                };
                caller_of(connection, &grant)
            })
            .await?;
        let until = grant.expires_at.map_or(now + CACHE_TTL, |expiry| expiry.min(now + CACHE_TTL));
        self.callers.insert(key.to_owned(), CachedCaller { caller: caller.clone(), epoch, until });
        Ok(caller)
    }
}

/// Who holds a grant that is in force.
pub(super) fn caller_of(connection: &mut Connection, grant: &GrantId) -> Result<(Caller, Grant)> {
    let (grant, user) = accounts::grant_with_user(connection, grant)?.ok_or_else(invalid_token)?;
    if user.password_hash.is_none() || grant.expires_at.is_some_and(|expiry| expiry <= Timestamp::now()) {
        return Err(invalid_token());
    }
    if user.is_suspended {
        return Err(suspended().of_kind(Kind::Unauthenticated).of_token(TokenFault::Invalid));
    }
    let kind = GrantKind::from_name(&grant.kind).ok_or_else(invalid_token)?;
    let scopes = Scopes::from_stored(&grant.scopes);
    let caller = Caller {
        user: user.id,
        grant: grant.id.clone(),
        kind,
        scopes,
        is_admin: user.is_admin,
        expires_at: grant.expires_at,
    };
    Ok((caller, grant))
}

pub(super) fn suspended() -> Error {
    Error::new(Kind::Forbidden, "account_suspended", "This account has been suspended.")
}
