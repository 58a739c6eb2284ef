//! What OAuth 2 asks of an app. No app is registered: its origin is its identity.

use url::{Host, Url};

use super::{Scopes, Secret};
use crate::error::{Error, Kind, Result};

const MAX_URI_BYTES: usize = 2048;
/// A SHA-256 digest in Base64 without padding.
const CHALLENGE_LENGTH: usize = 43;
const MAX_VERIFIER_LENGTH: usize = 128;

/// An error under one of OAuth's own codes. The sentence never quotes the request.
pub fn refusal(code: &'static str, description: impl Into<String>) -> Error {
    Error::new(Kind::Malformed, code, description)
}

/// An app, known by its https or loopback origin.
#[derive(Debug, Clone)]
pub struct Client(Url);

impl Client {
    pub fn parse(client_id: &str) -> Result<Self> {
        let is_origin = |Self(url): &Self| {
            url.origin().ascii_serialization() == client_id.strip_suffix('/').unwrap_or(client_id)
        };
        let is_safe = |client: &Self| match client.0.scheme() {
            "https" => true,
            "http" => client.is_loopback(),
            _ => false,
        };
        plain_url(client_id).map(Self).filter(is_origin).filter(is_safe).ok_or_else(|| {
            let description = "client_id must be the app's https or loopback origin, \
                               such as https://editor.example or http://127.0.0.1:5173.";
            refusal("invalid_client", description)
        })
    }

    /// In ASCII, so that a look-alike name shows as what it is.
    pub fn id(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    /// The URI, if it lies on the origin. A loopback origin that names no port has them all (RFC 8252).
    pub fn redirect(&self, redirect_uri: &str) -> Result<Url> {
        let has_any_port = self.is_loopback() && self.0.port().is_none();
        let is_on_origin = |url: &Url| {
            url.scheme() == self.0.scheme()
                && url.host() == self.0.host()
                && (has_any_port || url.port() == self.0.port())
        };
        plain_url(redirect_uri).filter(is_on_origin).ok_or_else(|| {
            let description = format!(
                "redirect_uri must be a URL of at most {MAX_URI_BYTES} bytes on the origin in client_id, \
                 with no fragment or user name."
            );
            refusal("invalid_request", description)
        })
    }
}

/// Refuses whatever two parsers could read differently.
fn plain_url(text: &str) -> Option<Url> {
    let is_odd = |letter: char| letter.is_control() || letter.is_whitespace() || matches!(letter, '\\' | '#');
    let url = Url::parse(text).ok().filter(|_| text.len() <= MAX_URI_BYTES && !text.contains(is_odd))?;
    (url.username().is_empty() && url.password().is_none()).then_some(url)
}

/// The scopes that a request names, if it names any.
pub fn scopes(names: &str) -> Result<Option<Scopes>> {
    let unknown = || refusal("invalid_scope", format!("The scopes are: {}.", Scopes::all()));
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
    Err(refusal("invalid_request", description))
}

/// The challenge that a verifier answers, if it is one by RFC 7636.
pub fn challenge_of(verifier: &Secret) -> Result<String> {
    let text = verifier.expose();
    let is_verifier = (CHALLENGE_LENGTH..=MAX_VERIFIER_LENGTH).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte));
    let description = "code_verifier must be 43 to 128 letters, digits and the marks - . _ ~";
    is_verifier.then(|| verifier.hash()).ok_or_else(|| refusal("invalid_grant", description))
}
