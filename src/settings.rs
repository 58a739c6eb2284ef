//! What an operator can set. Each flag has an environment variable.

use std::net::IpAddr;

use clap::{Args, ValueEnum};
use ipnet::IpNet;
use url::Url;

use crate::auth::Secret;
use crate::error::{Error, Kind, Result};

#[derive(Debug, Clone, Args)]
pub struct DatabaseSettings {
    /// sqlite://PATH or postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "DATABASE_URL", default_value = "sqlite://quarterdeck.db", hide_env_values = true)]
    pub database_url: Secret,
}

#[derive(Debug, Clone, Args)]
pub struct Settings {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, env = "QUARTERDECK_BIND", default_value = "127.0.0.1:8080")]
    pub bind: String,

    #[command(flatten)]
    pub database: DatabaseSettings,

    /// Signs access tokens; at least 32 bytes [default: made once, and kept in the database]
    #[arg(long, env = "QUARTERDECK_JWT_SECRET", hide_env_values = true)]
    pub jwt_secret: Option<Secret>,

    /// The address at which users reach the service, for links in exports and OAuth [default: each request's host]
    #[arg(long, env = "QUARTERDECK_PUBLIC_URL")]
    pub public_url: Option<Url>,

    /// `off` lifts rate limits and per-user quotas, for load tests
    #[arg(long, env = "QUARTERDECK_RATE_LIMIT", default_value = "on")]
    pub rate_limit: Switch,

    /// Addresses or networks, separated by commas, whose X-Forwarded-For is believed [default: none]
    #[arg(long, env = "QUARTERDECK_TRUSTED_PROXIES", value_delimiter = ',', value_parser = network)]
    pub trusted_proxies: Vec<IpNet>,

    /// How the log on standard error is written; QUARTERDECK_LOG=quarterdeck=debug adds every request
    #[arg(long, env = "QUARTERDECK_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,

    /// About how many megabytes of users' systems to keep in memory
    #[arg(long, env = "QUARTERDECK_CATALOGUE_MEMORY", default_value_t = 1024)]
    pub catalogue_memory: usize,

    /// Who may publish systems, sets and formats
    #[arg(long, env = "QUARTERDECK_PUBLISHERS", default_value = "everyone")]
    pub publishers: Publishers,
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "this is neither an address, such as 10.0.0.1, nor a network, such as 10.0.0.0/8")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    Text,
    /// One object on each line
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Publishers {
    Everyone,
    Admins,
}

/// How many of something one user may have.
#[derive(Debug, Clone, Copy)]
pub struct Quota {
    /// A plural noun.
    pub of: &'static str,
    pub most: i64,
}

impl Switch {
    /// Refuses one more of something that is at its quota. `held` is asked only while quotas are on.
    pub fn check(self, Quota { of, most }: Quota, held: impl FnOnce() -> Result<i64>) -> Result<()> {
        if self == Self::On && held()? >= most {
            return Err(Error::new(Kind::Conflict, "quota_exceeded", format!("The limit is {most} {of}.")));
        }
        Ok(())
    }
}
