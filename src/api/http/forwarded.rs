//! The client's address and the origin that it asked for, as trusted proxies report them in `X-Forwarded-*`.

use std::future::{Ready, ready};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use actix_web::dev::Payload;
use actix_web::http::header::{self, HeaderName};
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};
use url::Url;

use crate::error::{Error, Result};
use crate::service::AppState;

/// The client's address: the peer's own, or the one that trusted proxies have forwarded.
pub struct Address(pub IpAddr);

impl Address {
    pub(super) fn of(request: &HttpRequest) -> Self {
        let mut address = peer(request);
        if is_trusted(request, address) {
            // Read from the right and stop at the first untrusted address: entries before it can be forged.
            let lines: Vec<_> = request.headers().get_all(header::X_FORWARDED_FOR).collect();
            let hops = lines.into_iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
            for hop in hops.rev().map_while(parse_hop) {
                address = hop;
                if !is_trusted(request, address) {
                    break;
                }
            }
        }
        Self(address)
    }
}

impl FromRequest for Address {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self::of(request)))
    }
}

/// The scheme, host and port that the client asked for, such as `https://decks.example`.
pub(super) fn origin(request: &HttpRequest) -> String {
    let is_proxied = is_trusted(request, peer(request));
    // In a chain of proxies, the first value is from the one that the client spoke to.
    let first_value = |name: HeaderName| request.headers().get(name)?.to_str().ok()?.split(',').next();
    let forwarded = |name| first_value(name).filter(|_| is_proxied).map(str::trim);
    let is_https =
        forwarded(header::X_FORWARDED_PROTO).is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"));
    let scheme = if is_https { "https" } else { "http" };
    let host = forwarded(header::X_FORWARDED_HOST).or_else(|| first_value(header::HOST));
    match host.and_then(|host| Url::parse(&format!("{scheme}://{host}")).ok()) {
        Some(url) => url.origin().ascii_serialization(),
        None => format!("{scheme}://{}", request.app_config().local_addr()),
    }
}

fn peer(request: &HttpRequest) -> IpAddr {
    request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical())
}

fn is_trusted(request: &HttpRequest, address: IpAddr) -> bool {
    request.app_data::<Data<AppState>>().is_some_and(|app| app.settings.is_trusted_proxy(address))
}

/// Some proxies add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip()));
    address.ok().map(|address| address.to_canonical())
}

/// The address at which users reach the service, without a final slash.
#[derive(Debug, Clone)]
pub struct PublicUrl(pub String);

impl FromRequest for PublicUrl {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let configured =
            request.app_data::<Data<AppState>>().and_then(|app| app.settings.public_url.as_ref());
        let url = configured.map(|url| url.origin().ascii_serialization());
        ready(Ok(Self(url.unwrap_or_else(|| origin(request)))))
    }
}
