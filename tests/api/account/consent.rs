//! The consent page, and where it will and will not send a browser.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::app::{ORIGIN, REDIRECT, answer, ask, returned};
use crate::harness::Server;

#[test]
fn the_page_names_the_app_and_returns_the_users_answer() {
    let server = Server::start();
    server.user("alice");
    let reply = ask(&server, &[("state", r#""><b>&"#), ("prompt", "is ignored")]);
    let page = reply.text();
    assert_eq!((reply.status, reply.header("content-type")), (200, "text/html; charset=utf-8"));
    assert!(page.contains(&format!(">{ORIGIN}</strong>")));
    assert!(page.contains("<code>decks:write</code>") && !page.contains("games:play"));
    assert!(page.contains(r#"name="state" value="&quot;&gt;&lt;b&gt;&amp;""#));
    assert!(page.find(">Allow<").unwrap() < page.find(">Deny<").unwrap());
    assert!(!page.contains("<script") && reply.header("set-cookie").is_empty());

    let policy = reply.header("content-security-policy");
    let style = page.split_once("<style>").unwrap().1.split_once("</style>").unwrap().0;
    assert!(policy.contains(&BASE64_STANDARD.encode(Sha256::digest(style))));
    assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("form-action"));
    assert_eq!(reply.header("x-frame-options"), "DENY");

    let allowed = answer(&server, &[("username", " Alice")]);
    assert!(allowed.header("location").starts_with(&format!("{REDIRECT}&code=")));
    assert_eq!((&*returned(&allowed)["state"], &returned(&allowed)["iss"]), ("a b&c", &server.url));

    let denied = returned(&answer(&server, &[("decision", "deny")]));
    assert_eq!((&*denied["error"], &*denied["state"], denied.get("code")), ("access_denied", "a b&c", None));

    for (username, shown) in [("alice", "alice"), ("<i>", "&lt;i&gt;")] {
        let failed = answer(&server, &[("username", username), ("password", "not the password")]);
        assert_eq!((failed.status, failed.header("location")), (403, ""));
        assert!(failed.text().contains("The username or the password is wrong."));
        assert!(
            failed.text().contains(&format!(r#"value="{shown}""#))
                && !failed.text().contains("not the password")
        );
    }
}

#[test]
fn a_browser_is_sent_only_to_the_apps_own_origin() {
    let server = Server::start();
    server.user("alice");
    let too_long = format!("{ORIGIN}/{}", "a".repeat(2048));
    let refused = [
        ("", REDIRECT),
        ("editor", REDIRECT),
        ("http://editor.example", "http://editor.example/"),
        ("http://localhost.example", "http://localhost.example/"),
        ("https://editor.example/app", "https://editor.example/app"),
        ("javascript:alert(1)", "javascript:alert(1)"),
        ("javascript", "javascript:alert(1)//a.b"),
        ("myapp", "myapp:/back"),
        ("com.example.app", "com.example.other:/back"),
        ("com.example.app", "https://app.example.com/"),
        ("editor.example", REDIRECT),
        (ORIGIN, "example.editorial:/back"),
        ("http://localhost", "localhost.app:/back"),
        (ORIGIN, ""),
        (ORIGIN, "/back"),
        (ORIGIN, "https://other.example/"),
        (ORIGIN, "https://editor.example.other.example/"),
        (ORIGIN, "https://editor.example@other.example/"),
        (ORIGIN, "https://editor.example\\@other.example/"),
        (ORIGIN, "https://user@editor.example/"),
        (ORIGIN, "https://editor.example:8443/"),
        (ORIGIN, "http://editor.example/"),
        (ORIGIN, "blob:https://editor.example/1"),
        (ORIGIN, "https://editor.example/#part"),
        (ORIGIN, "https://editor.example/\r\nSet-Cookie:a=b"),
        (ORIGIN, "https://editor.example/\0"),
        (ORIGIN, &too_long),
        ("http://127.0.0.1:5173", "http://127.0.0.1:5174/"),
        ("http://127.0.0.1", "http://localhost/"),
    ];
    for (client, redirect) in refused {
        let changes = [("client_id", client), ("redirect_uri", redirect)];
        let denial = [changes[0], changes[1], ("decision", "deny")];
        for reply in [ask(&server, &changes), answer(&server, &changes), answer(&server, &denial)] {
            assert_eq!((reply.status, reply.header("location")), (400, ""), "{client} {redirect}");
            assert!(!reply.text().contains("href") && !reply.text().contains("<form"), "{client} {redirect}");
        }
    }
    for (client, redirect) in [
        ("https://editor.example/", "https://editor.example"),
        ("http://localhost:5173", "http://localhost:5173/back"),
        ("http://127.0.0.1", "http://127.0.0.1:49152/back"),
        ("http://[::1]", "http://[::1]:49152/back"),
    ] {
        assert_eq!(
            ask(&server, &[("client_id", client), ("redirect_uri", redirect)]).status,
            200,
            "{client}"
        );
    }

    for (fault, error) in [
        (("code_challenge_method", "plain"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("code_challenge", "short"), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("scope", "decks:read everything"), "invalid_scope"),
    ] {
        let local = [("client_id", "http://localhost"), ("redirect_uri", "http://localhost/"), fault];
        for reply in [ask(&server, &local), answer(&server, &local)] {
            assert_eq!((&*returned(&reply)["error"], returned(&reply).get("code")), (error, None));
        }
        // Otherwise any site could make a link to us that leads straight to itself.
        let remote = ask(&server, &[fault]);
        assert_eq!((remote.status, remote.header("location")), (400, ""));
        assert!(remote.text().contains(&format!(r#"href="{REDIRECT}&amp;error={error}&amp;"#)));
    }
}
