//! What an operator can set. Each flag has an environment variable.

use std::net::IpAddr;
use std::str::FromStr;

use clap::{Args, ValueEnum};
use ipnet::IpNet;
use url::Url;

use crate::auth::Secret;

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

    /// The origin at which users reach the service, for links in exports, OAuth and previews [default: each request's own]
    #[arg(long, env = "QUARTERDECK_PUBLIC_URL", value_parser = origin)]
    pub public_url: Option<Url>,

    /// `off` lifts rate limits and per-user quotas, for load tests
    #[arg(long, env = "QUARTERDECK_RATE_LIMIT", default_value = "on")]
    pub rate_limit: Switch,

    /// Addresses or networks, separated by commas, whose X-Forwarded-For, -Proto and -Host are believed; or `none`
    #[arg(long, env = "QUARTERDECK_TRUSTED_PROXIES", default_value = "127.0.0.0/8,::1")]
    trusted_proxies: Vec<Networks>,

    /// How the log on standard error is written; QUARTERDECK_LOG=quarterdeck=debug adds every request
    #[arg(long, env = "QUARTERDECK_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,

    /// About how many megabytes of users' systems to keep in memory
    #[arg(long, env = "QUARTERDECK_CATALOGUE_MEMORY", default_value_t = 1024)]
    pub catalogue_memory: usize,

    /// How many mebibytes of decks, cards and formats each user may store, earlier revisions included
    #[arg(long, env = "QUARTERDECK_STORAGE_QUOTA", default_value_t = 1024)]
    pub storage_quota: u32,

    /// Who may publish systems, sets and formats
    #[arg(long, env = "QUARTERDECK_PUBLISHERS", default_value = "everyone")]
    pub publishers: Publishers,
}

impl Settings {
    pub fn is_trusted_proxy(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().flat_map(|networks| &networks.0).any(|network| network.contains(&address))
    }
}

/// The web app, the consent page and OAuth discovery all use paths from the root.
fn origin(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("this is no http or https URL, such as https://decks.example")?;
    if url.as_str() != format!("{}/", url.origin().ascii_serialization()) {
        return Err("give only a scheme, a host and a port, such as https://decks.example: \
                    Quarterdeck cannot be served under a path, so it needs a host name of its own");
    }
    Ok(url)
}

#[derive(Debug, Clone)]
struct Networks(Vec<IpNet>);

impl FromStr for Networks {
    type Err = &'static str;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let entries = list.split(',').map(str::trim).filter(|entry| !matches!(*entry, "" | "none"));
        let networks =
            entries.map(|entry| entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from)));
        let fault = "each must be an address, such as 10.0.0.1, or a network, such as 10.0.0.0/8";
        networks.collect::<Result<_, _>>().map(Self).map_err(|_| fault)
    }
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
