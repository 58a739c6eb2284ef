//! Where a request comes from.

use std::future::{Ready, ready};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};

use crate::error::{Error, Result};
use crate::service::AppState;

/// The client's address: the peer's own, or the one that trusted proxies have forwarded.
pub struct Address(pub IpAddr);

impl Address {
    pub(super) fn of(request: &HttpRequest) -> Self {
        let proxies =
            request.app_data::<Data<AppState>>().map_or(&[][..], |app| &app.settings.trusted_proxies);
        let is_trusted = |address: &IpAddr| proxies.iter().any(|network| network.contains(address));
        let mut address =
            request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical());
        if is_trusted(&address) {
            // Each proxy appends its own peer, so whatever lies left of the first stranger is that stranger's word.
            let lines: Vec<_> = request.headers().get_all(header::X_FORWARDED_FOR).collect();
            let hops = lines.into_iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
            for hop in hops.rev().map_while(parse) {
                address = hop;
                if !is_trusted(&address) {
                    break;
                }
            }
        }
        Self(address)
    }
}

/// Some proxies add the port.
fn parse(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip()));
    address.ok().map(|address| address.to_canonical())
}

impl FromRequest for Address {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self::of(request)))
    }
}
