use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};

use crate::harness::{Client, PASSWORD, Reply, Server};

fn log_in(server: &Server, username: &str, password: &str) -> Reply {
    server.post("/auth/login", &json!({"username": username, "password": password}))
}

fn refresh(server: &Server, tokens: &Value) -> Reply {
    server.post("/auth/refresh", &json!({"refresh_token": tokens["refresh_token"]}))
}

fn holder(server: &Server, tokens: &Value) -> Client {
    server.with_token(tokens["access_token"].as_str().unwrap())
}

#[test]
fn registering_checks_its_fields_and_a_name_is_taken_in_any_case() {
    let server = Server::start();
    let register = |username: &str, password: &str| {
        server.post("/auth/register", &json!({"username": username, "password": password}))
    };
    register("al ice", PASSWORD).invalid("/username");
    register("alice~bob", PASSWORD).invalid("/username");
    register("alice", "seven77").invalid("/password");
    register("alice", &"x".repeat(1025)).invalid("/password");

    let tokens = register("Alice", "eight888").expect(201);
    assert_eq!((&tokens["token_type"], &tokens["expires_in"]), (&json!("Bearer"), &json!(900)));
    assert_eq!(holder(&server, &tokens).get("/me").expect(200)["username"], "alice");
    register("ALICE", PASSWORD).problem(409, "username_taken");
    log_in(&server, "aLiCe", "eight888").expect(200);
    let wrong_password = log_in(&server, "alice", PASSWORD).problem(401, "invalid_credentials");
    assert_eq!(log_in(&server, "nobody", PASSWORD).problem(401, "invalid_credentials"), wrong_password);
}

#[test]
fn a_refresh_can_be_retried_and_a_late_reuse_ends_the_sign_in() {
    let server = Server::start();
    server.user("alice");
    let first = log_in(&server, "alice", PASSWORD).expect(200);
    let second = refresh(&server, &first).expect(200);
    // Retries, and tabs that refresh together, all end up with one token.
    std::thread::scope(|scope| {
        for retry in [(); 4].map(|()| scope.spawn(|| refresh(&server, &first).expect(200))) {
            let retried = retry.join().unwrap();
            assert_eq!(retried["refresh_token"], second["refresh_token"]);
            holder(&server, &retried).get("/me").expect(200);
        }
    });
    let third = refresh(&server, &second).expect(200);
    refresh(&server, &first).problem(401, "invalid_token");
    holder(&server, &third).get("/me").expect(200);

    server.database.execute("UPDATE grant_secrets SET spent_at = spent_at - 61000");
    refresh(&server, &first).problem(401, "invalid_token");
    refresh(&server, &third).problem(401, "invalid_token");
    holder(&server, &third).get("/me").problem(401, "invalid_token");
}

#[test]
fn signing_out_by_either_token_ends_both_and_no_other_sign_in() {
    let server = Server::start();
    let elsewhere = server.user("alice");
    let [by_access, by_refresh] = [(); 2].map(|()| log_in(&server, "alice", PASSWORD).expect(200));
    holder(&server, &by_access).send("POST", "/auth/logout", b"").expect(204);
    server.post("/auth/logout", &json!({"refresh_token": by_refresh["refresh_token"]})).expect(204);

    for tokens in [by_access, by_refresh] {
        holder(&server, &tokens).get("/me").problem(401, "invalid_token");
        refresh(&server, &tokens).problem(401, "invalid_token");
    }
    elsewhere.get("/me").expect(200);
    server.send("POST", "/auth/logout", b"").problem(401, "unauthenticated");
}

#[test]
fn changing_the_password_needs_the_old_one_and_ends_other_sign_ins() {
    let server = Server::start();
    let alice = server.user("alice");
    let elsewhere = log_in(&server, "alice", PASSWORD).expect(200);
    let change = |current: &str| {
        alice
            .post("/me/password", &json!({"current_password": current, "new_password": "staple upon staple"}))
    };
    change("not the password").problem(403, "wrong_password");
    change(PASSWORD).expect(204);

    alice.get("/me").expect(200);
    holder(&server, &elsewhere).get("/me").problem(401, "invalid_token");
    log_in(&server, "alice", PASSWORD).problem(401, "invalid_credentials");
    log_in(&server, "alice", "staple upon staple").expect(200);
}

#[test]
fn expired_altered_unsigned_and_wrongly_signed_tokens_fail() {
    const SECRET: &str = "a signing secret that only this test knows";
    let server = Server::with(&[("QUARTERDECK_JWT_SECRET", SECRET)]);
    server.user("alice");
    let tokens = log_in(&server, "alice", PASSWORD).expect(200);
    let parts: Vec<_> = tokens["access_token"].as_str().unwrap().split('.').collect();
    let claims: Value = serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(parts[1]).unwrap()).unwrap();
    let sign = |algorithm, secret: &str, claims: &Value| {
        jsonwebtoken::encode(
            &Header::new(algorithm),
            claims,
            &EncodingKey::from_secret(secret.as_bytes()).unwrap(),
        )
        .unwrap()
    };
    let me = |token: &str| server.with_token(token).get("/me");
    let mut expired = claims.clone();
    expired["exp"] = json!(claims["iat"].as_u64().unwrap() - 1);
    let encode = |json: &Value| BASE64_URL_SAFE_NO_PAD.encode(json.to_string());

    me(&sign(Algorithm::HS256, SECRET, &claims)).expect(200);
    me(&sign(Algorithm::HS256, SECRET, &expired)).problem(401, "token_expired");
    for forged in [
        sign(Algorithm::HS384, SECRET, &claims),
        sign(Algorithm::HS256, "another secret, just as long as the real one", &claims),
        format!("{}.{}.{}", parts[0], encode(&expired), parts[2]),
        format!("{}.{}.", encode(&json!({"alg": "none"})), parts[1]),
        tokens["refresh_token"].as_str().unwrap().to_owned(),
    ] {
        me(&forged).problem(401, "invalid_token");
    }
    for refused in [me("forged"), me(&sign(Algorithm::HS256, SECRET, &expired))] {
        assert_eq!(refused.header("www-authenticate"), r#"Bearer error="invalid_token""#);
    }
    assert_eq!(server.get("/me").header("www-authenticate"), "Bearer");
}

#[test]
fn a_proxys_basic_credentials_are_ignored_but_a_token_sent_wrongly_is_not() {
    let server = Server::start();
    let behind_a_proxy = server.header("Authorization", "Basic c3RhZmY6c2VzYW1l");
    behind_a_proxy.get("/cards").expect(200);
    behind_a_proxy.get("/me").problem(401, "unauthenticated");
    for mistake in ["qdp_token", "Token qdp_token", "Bearer"] {
        server.header("Authorization", mistake).get("/cards").problem(401, "invalid_token");
    }
}

#[test]
fn passwords_and_refresh_tokens_are_stored_hashed() {
    let server = Server::on(&crate::harness::Database::sqlite().into(), &[]);
    server.user("alice");
    let tokens = log_in(&server, "alice", PASSWORD).expect(200);
    let files =
        server.database.folder().read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("$argon2id$"));
    assert!(!stored.contains(PASSWORD) && !stored.contains(tokens["refresh_token"].as_str().unwrap()));
}
