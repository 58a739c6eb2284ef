//! A TCP relay to the tests' own PostgreSQL, which can be cut or frozen.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use url::Url;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Open,
    /// Connections are closed, as by a server that has stopped.
    Cut,
    /// Connections stay open and nothing passes, as in a network partition.
    Frozen,
}

pub struct Relay {
    /// The database's URL, through the relay.
    pub url: String,
    link: Arc<Mutex<Link>>,
}

impl Relay {
    pub fn to(database_url: &str) -> Self {
        let mut url = Url::parse(database_url).unwrap();
        let target = url.socket_addrs(|| Some(5432)).unwrap()[0];
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let relay = Self { url: url.into(), link: Arc::new(Mutex::new(Link::Open)) };
        let link = Arc::clone(&relay.link);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let server = TcpStream::connect(target).unwrap();
                for (from, to) in
                    [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
                {
                    let link = Arc::clone(&link);
                    thread::spawn(move || pump(from, to, &link));
                }
            }
        });
        relay
    }

    pub fn set(&self, link: Link) {
        *self.link.lock().unwrap() = link;
    }
}

fn pump(mut from: TcpStream, mut to: TcpStream, link: &Mutex<Link>) {
    const TICK: Duration = Duration::from_millis(20);
    let link = || *link.lock().unwrap();
    from.set_read_timeout(Some(TICK)).unwrap();
    to.set_nodelay(true).unwrap();
    let mut buffer = [0; 16 << 10];
    loop {
        let read = from.read(&mut buffer);
        while link() == Link::Frozen {
            thread::sleep(TICK);
        }
        match read {
            _ if link() == Link::Cut => break,
            Ok(length) if length == 0 || to.write_all(&buffer[..length]).is_err() => break,
            Err(error) if error.kind() != std::io::ErrorKind::WouldBlock => break,
            _ => {}
        }
    }
    to.shutdown(Shutdown::Both).ok();
}
