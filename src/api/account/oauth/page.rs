//! The pages that a user sees. They need no script, cookie or CSRF token, since the form asks for the password.

use std::sync::LazyLock;

use actix_web::http::StatusCode;
use actix_web::http::header::{self, ContentType};
use actix_web::{HttpResponse, HttpResponseBuilder};
use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_double_quoted_attribute as escape;
use sha2::{Digest, Sha256};
use url::Url;

use crate::auth::Scopes;
use crate::auth::oauth::{Client, has_private_scheme, is_loopback};
use crate::error::Error;

const STYLE: &str = include_str!("page.css");

/// It has no `form-action`, which browsers would also apply to the redirect to the app, and to the app's own.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    let style = BASE64_STANDARD.encode(Sha256::digest(STYLE));
    format!("default-src 'none'; style-src 'sha256-{style}'; base-uri 'none'; frame-ancestors 'none'")
});

pub(super) struct Consent<'a> {
    pub client: &'a Client,
    pub redirect: &'a Url,
    pub scopes: Scopes,
    /// The request's parameters, for the form to send on.
    pub hidden: Vec<(&'static str, &'a String)>,
    pub username: &'a str,
}

impl Consent<'_> {
    /// `failure` is why the last answer was not taken.
    pub(super) fn page(&self, status: StatusCode, failure: Option<&Error>) -> HttpResponse {
        let id = self.client.id();
        let name = escape(&id);
        let username = escape(self.username);
        // Any installed program can claim a URI scheme, so the name proves nothing there.
        let app = if has_private_scheme(self.redirect) {
            "A program on this device that calls itself"
        } else if is_loopback(self.redirect) {
            "A program on this device at"
        } else {
            "The app at"
        };
        let scopes = self
            .scopes
            .iter()
            .map(|scope| format!("<li>{} <code>{}</code></li>", scope.description(), scope.name()));
        let hidden = self.hidden.iter();
        let hidden = hidden
            .map(|(name, value)| format!(r#"<input type="hidden" name="{name}" value="{}">"#, escape(value)));
        let scopes = String::from_iter(scopes);
        let hidden = String::from_iter(hidden);
        let alert = failure.map(alert).unwrap_or_default();
        let content = format!(
            r#"<p>{app} <strong class="origin">{name}</strong> asks to:</p>
<ul>{scopes}</ul>
<form method="post" action="/oauth/authorize">
{hidden}
{alert}
<label for="username">Username</label>
<input id="username" name="username" value="{username}" autocomplete="username" autocapitalize="none" spellcheck="false" required>
<label for="password">Password</label>
<input id="password" name="password" type="password" autocomplete="current-password" required>
<div class="buttons">
<button type="submit" name="decision" value="allow">Allow</button>
<button type="submit" name="decision" value="deny" formnovalidate>Deny</button>
</div>
</form>
<p class="note">Quarterdeck has not reviewed this app. The app never sees your password, and you can revoke its
access from your account at any time.</p>"#
        );
        let mut response = secured_response(status);
        if let Some(wait) = failure.and_then(|failure| failure.retry_after) {
            response.insert_header((header::RETRY_AFTER, wait.as_secs() + 1));
        }
        html(response, "Let this app use your account?", &content)
    }
}

/// Says what is wrong with an app's request. `back` tells the app, if the user chooses to follow it.
pub(super) fn error_page(error: &Error, back: Option<&Url>) -> HttpResponse {
    let link = back.map(|url| {
        let app = if has_private_scheme(url) {
            url.scheme().to_owned()
        } else {
            url.origin().ascii_serialization()
        };
        format!(r#"<p><a href="{}">Return to {}</a></p>"#, escape(url.as_str()), escape(&app))
    });
    let content = format!(
        "<p>Nothing has been shared with it. Its author will want to know this (<code>{}</code>):</p>\n{}\n{}",
        error.code,
        alert(error),
        link.unwrap_or_default()
    );
    html(secured_response(StatusCode::BAD_REQUEST), "The app sent a faulty request", &content)
}

/// A response that cannot be framed or cached, and that sends no `Referer`.
pub(super) fn secured_response(status: StatusCode) -> HttpResponseBuilder {
    let mut response = HttpResponse::build(status);
    response
        .insert_header((header::CONTENT_SECURITY_POLICY, POLICY.as_str()))
        .insert_header((header::X_FRAME_OPTIONS, "DENY"))
        .insert_header((header::REFERRER_POLICY, "no-referrer"))
        .insert_header((header::CACHE_CONTROL, "no-store"));
    response
}

fn alert(error: &Error) -> String {
    format!(r#"<p role="alert">{}</p>"#, escape(&error.detail))
}

fn html(mut response: HttpResponseBuilder, title: &'static str, content: &str) -> HttpResponse {
    response.insert_header(ContentType::html()).body(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Quarterdeck</title>
<style>{STYLE}</style>
</head>
<body>
<main>
<p class="brand">Quarterdeck</p>
<h1>{title}</h1>
{content}
</main>
</body>
</html>
"#
    ))
}
