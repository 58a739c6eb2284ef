//! Rate limits. Each node counts for itself, in a fixed amount of memory.

use std::hash::{BuildHasher, Hash, RandomState};
use std::iter::repeat_with;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::clock::MonotonicClock;
use governor::middleware::NoOpMiddleware;
use governor::nanos::Nanos;
use governor::state::{InMemoryState, NotKeyed, StateStore};
use governor::{Quota, RateLimiter};

use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::settings::Switch;

/// Keys are hashed into this many buckets. The seed is secret, so nobody can aim to share another's bucket.
const SLOTS: usize = 1 << 15;

pub struct Limits {
    requests_by_user: Limiter,
    requests_by_address: Limiter,
    registrations: Limiter,
    password_checks: Limiter,
    /// Tighter than the limit for the account, so that one address cannot lock its owner out.
    guesses_by_account_and_address: Limiter,
    guesses_by_account: Limiter,
    guesses_by_address: Limiter,
    failed_token_lookups: Limiter,
    exports: Limiter,
    likes: Limiter,
    comments: Limiter,
    reports: Limiter,
    sitemaps: Limiter,
    /// Finished games and changes of members are stored whatever the quotas say.
    new_games: Limiter,
    team_changes: Limiter,
}

impl Limits {
    pub(super) fn new(switch: Switch) -> Self {
        // A token bucket: `burst` at once, and then one in each period.
        let limit = |of, burst, period| Limiter::new(switch, of, burst, period);
        Self {
            requests_by_user: limit("requests", 10_000, Duration::from_millis(5)),
            requests_by_address: limit("requests", 2000, Duration::from_millis(10)),
            registrations: limit("new accounts", 100, Duration::from_secs(30)),
            password_checks: limit("sign-ins", 200, Duration::from_secs(1)),
            guesses_by_account_and_address: limit("wrong passwords", 10, Duration::from_secs(60)),
            guesses_by_account: limit("wrong passwords", 20, Duration::from_secs(30)),
            guesses_by_address: limit("wrong passwords", 30, Duration::from_secs(20)),
            failed_token_lookups: limit("unknown or revoked tokens", 1000, Duration::from_millis(100)),
            exports: limit("exports", 10, Duration::from_secs(60)),
            likes: limit("likes", 200, Duration::from_secs(1)),
            comments: limit("comments", 30, Duration::from_secs(10)),
            reports: limit("reports", 20, Duration::from_secs(60)),
            sitemaps: limit("sitemaps", 100, Duration::from_secs(1)),
            new_games: limit("new games", 1000, Duration::from_secs(10)),
            team_changes: limit("changes of members", 1000, Duration::from_secs(60)),
        }
    }

    pub fn count_request_by(&self, user: &Username) -> Result<()> {
        self.requests_by_user.check(user, Mode::Consume)
    }

    pub fn count_request_from(&self, address: IpAddr) -> Result<()> {
        self.requests_by_address.check(client_network(address), Mode::Consume)
    }

    pub(super) fn count_registration(&self, address: IpAddr) -> Result<()> {
        self.registrations.check(client_network(address), Mode::Consume)
    }

    pub(super) fn count_password_check(&self, address: IpAddr) -> Result<()> {
        self.password_checks.check(client_network(address), Mode::Consume)
    }

    pub(super) fn count_export(&self, user: &Username) -> Result<()> {
        self.exports.check(user, Mode::Consume)
    }

    pub(super) fn count_like(&self, user: &Username) -> Result<()> {
        self.likes.check(user, Mode::Consume)
    }

    pub(super) fn count_comment(&self, user: &Username) -> Result<()> {
        self.comments.check(user, Mode::Consume)
    }

    pub(super) fn count_new_game(&self, user: &Username) -> Result<()> {
        self.new_games.check(user, Mode::Consume)
    }

    pub(super) fn count_team_change(&self, user: &Username) -> Result<()> {
        self.team_changes.check(user, Mode::Consume)
    }

    /// Against the user, or for someone who is not signed in against the address.
    pub(super) fn count_report(&self, user: Option<&Username>, address: IpAddr) -> Result<()> {
        self.reports.check(user.ok_or(client_network(address)), Mode::Consume)
    }

    pub fn count_sitemap(&self, address: IpAddr) -> Result<()> {
        self.sitemaps.check(client_network(address), Mode::Consume)
    }

    /// Refuses to check a password after too many wrong ones, and names the longest of the waits.
    pub(super) fn check_guess_limits(&self, user: &Username, address: IpAddr) -> Result<()> {
        let refusals = self.guess(user, address, Mode::Peek).into_iter().filter_map(Result::err);
        refusals.max_by_key(|refusal| refusal.retry_after).map_or(Ok(()), Err)
    }

    pub(super) fn count_wrong_guess(&self, user: &Username, address: IpAddr) {
        drop(self.guess(user, address, Mode::Consume));
    }

    /// Refuses to look a token up after too many that turned out to be unknown or revoked.
    pub(super) fn check_token_lookup(&self, address: IpAddr) -> Result<()> {
        self.failed_token_lookups.check(client_network(address), Mode::Peek)
    }

    pub(super) fn count_failed_token_lookup(&self, address: IpAddr) {
        drop(self.failed_token_lookups.check(client_network(address), Mode::Consume));
    }

    fn guess(&self, user: &Username, address: IpAddr, mode: Mode) -> [Result<()>; 3] {
        let address = client_network(address);
        [
            self.guesses_by_account_and_address.check((user, address), mode),
            self.guesses_by_account.check(user, mode),
            self.guesses_by_address.check(address, mode),
        ]
    }
}

/// An IPv6 client usually has a whole /64, so that counts as one address.
pub(super) fn client_network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    Consume,
    /// Gives the same answer as `Consume`, but does not count.
    Peek,
}

type Buckets = RateLimiter<(usize, Mode), Slots, MonotonicClock, NoOpMiddleware<Instant>>;

struct Limiter {
    /// A plural noun, for the refusal.
    of: &'static str,
    hasher: RandomState,
    /// `None` while limits are off.
    buckets: Option<Buckets>,
}

impl Limiter {
    fn new(switch: Switch, of: &'static str, burst: u32, period: Duration) -> Self {
        let quota = Quota::with_period(period).zip(NonZeroU32::new(burst)).filter(|_| switch == Switch::On);
        let buckets = quota.map(|(quota, burst)| {
            let slots = Slots(repeat_with(InMemoryState::default).take(SLOTS).collect());
            RateLimiter::new(quota.allow_burst(burst), slots, MonotonicClock)
        });
        Self { of, hasher: RandomState::new(), buckets }
    }

    fn check(&self, key: impl Hash, mode: Mode) -> Result<()> {
        let Some(buckets) = &self.buckets else { return Ok(()) };
        buckets.check_key(&(self.hasher.hash_one(key) as usize % SLOTS, mode)).map_err(|refusal| {
            let wait = refusal.wait_time_from(Instant::now());
            let detail = format!("Too many {}. Try again in {} s.", self.of, wait.as_secs() + 1);
            Error::new(Kind::TooManyRequests, "rate_limited", detail).retry_after(wait)
        })
    }
}

/// Unlike governor's own maps, it takes no lock, never grows and needs no sweeping.
struct Slots(Box<[InMemoryState]>);

impl StateStore for Slots {
    type Key = (usize, Mode);

    fn measure_and_replace<T, F, E>(&self, &(slot, mode): &Self::Key, decide: F) -> Result<T, E>
    where
        F: Fn(Option<Nanos>) -> Result<(T, Nanos), E>,
    {
        self.0[slot].measure_and_replace(&NotKeyed::NonKey, |before| {
            let (outcome, after) = decide(before)?;
            Ok((outcome, if mode == Mode::Consume { after } else { before.unwrap_or_default() }))
        })
    }
}
