//! The OpenAPI document.

use std::collections::HashSet;
use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use crate::harness::{Server, quarterdeck};

static COMMITTED: LazyLock<String> = LazyLock::new(|| {
    fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json")).unwrap()
});

/// Each operation, with its method and path.
fn operations() -> Vec<(String, String, Value)> {
    let document: Value = serde_json::from_str(&COMMITTED).unwrap();
    let paths = document["paths"].as_object().unwrap().iter();
    let of_path = |(path, methods): (&String, &Value)| {
        let methods = methods.as_object().unwrap().iter();
        methods
            .map(|(method, operation)| (method.to_uppercase(), path.clone(), operation.clone()))
            .collect::<Vec<_>>()
    };
    paths.flat_map(of_path).collect()
}

fn example(described: &Value) -> Option<Value> {
    let document: Value = serde_json::from_str(&COMMITTED).unwrap();
    let schema = described["schema"]["oneOf"]
        .as_array()
        .and_then(|options| options.iter().find(|option| option["$ref"].is_string()));
    let named =
        schema.unwrap_or(&described["schema"])["$ref"].as_str().and_then(|name| document.pointer(&name[1..]));
    described.get("example").or(named.and_then(|schema| schema["examples"].get(0))).cloned()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[test]
fn the_committed_document_is_the_one_that_is_printed_and_served() {
    let printed = String::from_utf8(quarterdeck().arg("openapi").output().unwrap().stdout).unwrap();
    assert!(printed == *COMMITTED, "run `cargo run -- openapi > openapi/openapi.json`");
    let server = Server::start();
    assert!(server.send_to_root("GET", "/openapi.json", b"").text() == *COMMITTED);

    assert_eq!(server.send_to_root("GET", "/docs", b"").header("location"), "/docs/");
    let page = server.send_to_root("GET", "/docs/", b"").text();
    assert!(
        page.contains("swagger-ui-bundle.js") && !page.contains("//cdn") && !page.contains("https://"),
        "{page}"
    );
    assert_eq!(server.send_to_root("GET", "/docs/swagger-ui-bundle.js", b"").status, 200);
}

#[test]
fn every_operation_has_an_id_a_summary_its_security_and_its_errors() {
    let mut ids = HashSet::new();
    for (method, path, operation) in operations() {
        assert!(ids.insert(operation["operationId"].as_str().unwrap().to_owned()), "{method} {path}");
        assert!(operation["summary"].is_string() && operation["security"].is_array(), "{method} {path}");
        assert!(
            operation["responses"].as_object().unwrap().keys().any(|status| status.starts_with('4')),
            "{method} {path}"
        );
    }
}

#[test]
fn every_operation_refuses_an_unknown_parameter_by_name() {
    let server = Server::start();
    let alice = server.user("alice");
    for (method, path, _) in operations().into_iter().filter(|(_, path, _)| path.starts_with("/api/")) {
        let path = path.replace("{revision}", "1").replace(['{', '}'], "");
        let reply = alice.send_to_root(&method, &format!("{path}?colour=red"), b"");
        assert!(reply.status == 400 && reply.text().contains("colour"), "{method} {path}: {}", reply.text());
    }
}

/// The request that an operation's examples make, if it needs no id that only a response could give.
fn request_from_examples(path: &str, operation: &Value) -> Option<(String, String, Vec<u8>)> {
    let mut path = path.to_owned();
    let mut query = Vec::new();
    for parameter in operation["parameters"].as_array().into_iter().flatten() {
        match (parameter["in"].as_str()?, text(&parameter["name"]), parameter.get("example").map(text)) {
            ("path", name, value) => path = path.replace(&format!("{{{name}}}"), &value?),
            ("query", name, Some(value)) => query.push((name, value)),
            _ => {}
        }
    }
    let (media_type, body) = match operation["requestBody"]["content"].as_object() {
        Some(bodies) => {
            bodies.iter().find_map(|(media_type, body)| Some((media_type.clone(), text(&example(body)?))))?
        }
        None => Default::default(),
    };
    Some((format!("{path}?{}", serde_urlencoded::to_string(query).unwrap()), media_type, body.into_bytes()))
}

#[test]
fn the_examples_work() {
    let server = Server::start();
    // The member of the examples.
    server.user("carol");
    let admin = server.promoted_user("admin");
    let mut operations = operations();
    // The stream of a user's events has no end to wait for.
    operations.retain(|(_, path, _)| path.starts_with("/api/") && !path.ends_with("/me/events"));
    // Whatever is made comes before what uses it, and whatever ends an account last.
    operations.sort_by_key(|(method, path, _)| {
        let stage = ["PUT", "POST", "GET", "PATCH", "DELETE"].iter().position(|known| known == method);
        let is_last = path.ends_with("/me") || path.ends_with("/password");
        let order = if method == "DELETE" { 1 } else { -1 };
        (
            !path.ends_with("/register"),
            is_last,
            stage,
            path.ends_with("/owner"),
            path.contains("/formats") == (order < 0),
            -order * path.len() as i32,
        )
    });
    let mut client = server.clone();
    let mut tried = 0;
    for (method, path, operation) in &operations {
        let Some((target, media_type, body)) = request_from_examples(path, operation) else { continue };
        if method == "DELETE" && path.ends_with("/me") {
            // Its example holds the password from before the change that has just been tried.
            client = server.user("bob");
        }
        let sender = if path.ends_with("/reports") { &admin } else { &client };
        let reply = sender.header("Content-Type", &media_type).send_to_root(method, &target, &body);
        assert!(reply.status < 300, "{method} {target}: {}", reply.text());
        // The user of this test has no games and has signed in to no app.
        // The fork that an example makes is private.
        let may_be_empty =
            path.starts_with("/api/v1/me/") || path.ends_with("/games") || path.ends_with("/forks");
        if method == "GET" && !may_be_empty {
            assert!(!reply.text().contains(r#""items":[]"#), "the example of {target} finds nothing");
        }
        if path.ends_with("/decks") && method == "GET" {
            assert!(!client.send_to_root(method, &format!("{target}&mine=true"), b"").items().is_empty());
        }
        if path.ends_with("/register") {
            client = server.with_token(reply.expect(201)["access_token"].as_str().unwrap());
        }
        tried += 1;
    }
    assert!(
        tried * 3 >= operations.len() * 2,
        "only {tried} of {} operations have examples",
        operations.len()
    );
}
