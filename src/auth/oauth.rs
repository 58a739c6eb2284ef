//! What OAuth 2 asks of an app. No app is registered: its origin, or its URI scheme, is its identity.

use url::{Host, Url};

use super::{Scopes, Secret};
use crate::error::{Error, Kind, Result};

const MAX_URI_BYTES: usize = 2048;
/// A SHA-256 digest in Base64 without padding.
const CHALLENGE_LENGTH: usize = 43;
const MAX_VERIFIER_LENGTH: usize = 128;

/// An error under one of OAuth's own codes. The description never quotes the request.
pub fn oauth_error(code: &'static str, description: impl Into<String>) -> Error {
    Error::new(Kind::Malformed, code, description)
}

/// An app, known by the place that its users are sent back to.
#[derive(Debug, Clone)]
pub enum Client {
    /// An https or loopback origin.
    Origin(Url),
    /// A native app's private-use URI scheme, which is a reversed domain name (RFC 8252, 7.1).
    Scheme(String),
}

impl Client {
    pub fn parse(client_id: &str) -> Result<Self> {
        Self::parse_origin(client_id).or_else(|| Self::parse_scheme(client_id)).ok_or_else(|| {
            let description = "client_id must be the app's https or loopback origin, such as \
                               https://editor.example or http://127.0.0.1:5173, or a native app's \
                               private-use URI scheme, such as com.example.app.";
            oauth_error("invalid_client", description)
        })
    }

    fn parse_origin(client_id: &str) -> Option<Self> {
        let url = plain_url(client_id)?;
        let is_origin =
            url.origin().ascii_serialization() == client_id.strip_suffix('/').unwrap_or(client_id);
        let is_safe = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
        (is_origin && is_safe).then_some(Self::Origin(url))
    }

    /// Takes `com.example.app`, with or without a final `:`, `:/` or `://`.
    fn parse_scheme(client_id: &str) -> Option<Self> {
        let (name, rest) = client_id.split_once(':').unwrap_or((client_id, ""));
        let url = plain_url(&format!("{name}:/")).filter(has_private_scheme)?;
        matches!(rest, "" | "/" | "//").then(|| Self::Scheme(url.scheme().to_owned()))
    }

    /// In ASCII, so that a look-alike name shows as what it is.
    pub fn id(&self) -> String {
        match self {
            Self::Origin(origin) => origin.origin().ascii_serialization(),
            Self::Scheme(scheme) => scheme.clone(),
        }
    }

    /// The URI, if it belongs to this app.
    pub fn redirect(&self, redirect_uri: &str) -> Result<Url> {
        plain_url(redirect_uri).filter(|url| self.owns(url)).ok_or_else(|| {
            let description = format!(
                "redirect_uri must be a URL of at most {MAX_URI_BYTES} bytes, with no fragment or user name. \
                 It lies on the origin or in the scheme that client_id names, or its scheme is that \
                 origin's host name reversed."
            );
            oauth_error("invalid_request", description)
        })
    }

    fn owns(&self, url: &Url) -> bool {
        match self {
            Self::Scheme(scheme) => url.scheme() == scheme,
            Self::Origin(origin) if has_private_scheme(url) => {
                // `https://example.com` has `com.example` and the names under it, such as `com.example.app`.
                let reversed = origin.domain().unwrap_or_default().rsplit('.').collect::<Vec<_>>().join(".");
                reversed.contains('.') && format!("{}.", url.scheme()).starts_with(&format!("{reversed}."))
            }
            Self::Origin(origin) => {
                // A loopback origin that names no port has them all (RFC 8252, 7.3).
                let has_any_port = is_loopback(origin) && origin.port().is_none();
                url.scheme() == origin.scheme()
                    && url.host() == origin.host()
                    && (has_any_port || url.port() == origin.port())
            }
        }
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host().filter(|_| url.is_special()) {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The dot of a reversed domain name keeps out the schemes that browsers run, such as `javascript` and `data`.
pub fn has_private_scheme(url: &Url) -> bool {
    url.scheme().contains('.') && !url.scheme().split('.').any(str::is_empty)
}

/// Refuses whatever two parsers could read differently.
fn plain_url(text: &str) -> Option<Url> {
    let is_ambiguous =
        |letter: char| letter.is_control() || letter.is_whitespace() || matches!(letter, '\\' | '#');
    let url =
        Url::parse(text).ok().filter(|_| text.len() <= MAX_URI_BYTES && !text.contains(is_ambiguous))?;
    (url.username().is_empty() && url.password().is_none()).then_some(url)
}

/// The scopes that a request names, if it names any.
pub fn scopes(names: &str) -> Result<Option<Scopes>> {
    let unknown = || oauth_error("invalid_scope", format!("The scopes are: {}.", Scopes::all()));
    Ok(Some(Scopes::parse(names).ok_or_else(unknown)?).filter(|scopes| !scopes.is_empty()))
}

pub fn check_challenge(challenge: &str, method: &str) -> Result<()> {
    let is_digest = challenge.len() == CHALLENGE_LENGTH
        && challenge.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if method == "S256" && is_digest {
        return Ok(());
    }
    let description = "PKCE is required: send code_challenge_method=S256, and as code_challenge the \
                       verifier's SHA-256 digest in Base64url without padding.";
    Err(oauth_error("invalid_request", description))
}

/// The challenge that a verifier answers, if it is one by RFC 7636.
pub fn challenge_of(verifier: &Secret) -> Result<String> {
    let text = verifier.expose();
    let is_verifier = (CHALLENGE_LENGTH..=MAX_VERIFIER_LENGTH).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte));
    let description = "code_verifier must be 43 to 128 letters, digits and the marks - . _ ~";
    is_verifier.then(|| verifier.hash()).ok_or_else(|| oauth_error("invalid_grant", description))
}
