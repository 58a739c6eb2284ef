//! An HTTP client, and assertions on its answers.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request, Response};
use ureq::tls::TlsConfig;

#[derive(Clone)]
pub struct Client {
    /// The server's origin.
    pub url: String,
    agent: Agent,
    headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub bytes: Vec<u8>,
    headers: HeaderMap,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        // The only TLS server that the tests speak to is their own nginx, whose certificate is self-signed.
        #[expect(deprecated, reason = "ring is the provider that the binary itself uses")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider.into())
            .disable_verification(true);
        let config = config.tls_config(tls.build());
        let agent = config.timeout_global(Some(Duration::from_secs(120))).build().into();
        // As a browser on another site would, so that every answer's CORS headers can be checked.
        let headers = vec![("Origin".to_owned(), "https://editor.example".to_owned())];
        Self { url: url.to_owned(), agent, headers }
    }

    /// The same client, sending one more header.
    pub fn header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.header("Authorization", &format!("Bearer {token}"))
    }

    /// The same user, at another node.
    pub fn at(&self, node: &Client) -> Self {
        Self { url: node.url.clone(), ..self.clone() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, b"")
    }

    /// A GET with query parameters that need escaping.
    pub fn query(&self, path: &str, parameters: &[(&str, &str)]) -> Reply {
        self.get(&format!("{path}?{}", serde_urlencoded::to_string(parameters).unwrap()))
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.json("POST", path, body)
    }

    pub fn put(&self, path: &str, body: &Value) -> Reply {
        self.json("PUT", path, body)
    }

    pub fn patch(&self, path: &str, body: &Value) -> Reply {
        self.json("PATCH", path, body)
    }

    pub fn json(&self, method: &str, path: &str, body: &Value) -> Reply {
        self.header("Content-Type", "application/json").send(method, path, body.to_string().as_bytes())
    }

    /// A request to a path under `/api/v1`.
    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        self.send_to_root(method, &format!("/api/v1{path}"), body)
    }

    pub fn send_to_root(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    /// For a server that may die meanwhile. The path is from the root.
    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let (head, mut body) = self.open(method, path, body)?.into_parts();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            bytes: body.with_config().limit(u64::MAX).read_to_vec()?,
        })
    }

    /// The status of a request, such as `POST /api/v1/decks`, that declares a body of this length and sends none.
    pub fn status_of_declaring(&self, request: &str, length: u64) -> u16 {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        write!(stream, "{request} HTTP/1.1\r\nHost: test\r\n{headers}Content-Length: {length}\r\n\r\n")
            .unwrap();
        BufReader::new(stream).lines().next().unwrap().unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Leaves the body unread, for streams. The path is from the root.
    pub fn open(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<ureq::Body>, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(name, value.as_bytes()));
        if body.is_empty() && !["POST", "PUT", "PATCH"].contains(&method) {
            self.agent.run(request.body(())?)
        } else {
            self.agent.run(request.body(body)?)
        }
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// Asserts the status, and gives the body: `null` where there is none.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        if self.bytes.is_empty() { Value::Null } else { serde_json::from_slice(&self.bytes).unwrap() }
    }

    /// The items of a list.
    #[track_caller]
    pub fn items(&self) -> Vec<Value> {
        self.expect(200)["items"].as_array().unwrap().clone()
    }

    /// One text field of each item of a list.
    #[track_caller]
    pub fn each(&self, field: &str) -> Vec<String> {
        self.items().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
    }

    /// Asserts that this is problem JSON with a status and a code, which another origin may read.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> Value {
        let problem = self.expect(status);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!(self.header("access-control-allow-origin"), "*");
        assert_eq!(problem["code"], code, "{problem}");
        assert_eq!(problem["status"], status, "{problem}");
        problem
    }

    /// Asserts that this is a 422 about one field.
    #[track_caller]
    pub fn invalid(&self, pointer: &str) {
        let problem = self.problem(422, "invalid_field");
        assert_eq!(problem["errors"][0]["pointer"], pointer, "{problem}");
    }
}
