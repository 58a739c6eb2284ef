//! States once what holds for many operations: their common errors, headers and security.

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use crate::api::http::Binary;
use crate::auth::Scope;

/// The operations that can share something, which an admin may have taken down.
const SHARING: [&str; 9] = [
    "patch_deck",
    "patch_format",
    "patch_set",
    "patch_system",
    "put_format",
    "put_member",
    "put_system",
    "replace_deck",
    "upload_set",
];

pub(super) fn apply(document: &mut Value) {
    document["components"]["securitySchemes"] = security_schemes();
    document["info"]["license"] =
        json!({"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")});
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    for (path, operations) in paths {
        for operation in operations.as_object_mut().into_iter().flat_map(Map::values_mut) {
            add_oauth(operation);
            describe_parameters(operation);
            offer_files_as_bytes(operation);
            // OAuth's own endpoints answer by their RFCs.
            if !path.starts_with("/oauth/") {
                add_errors(path, operation);
            }
            add_headers(operation);
        }
    }
}

fn security_schemes() -> Value {
    let scopes: Map<_, _> =
        Scope::ALL.iter().map(|scope| (scope.name().to_owned(), scope.description().into())).collect();
    json!({
        "bearer": {
            "type": "http",
            "scheme": "bearer",
            "description": "An access token or a personal token. An operation lists the scope that it needs.",
        },
        "oauth": {
            "type": "oauth2",
            "description": "Authorization code with PKCE (S256). `client_id` is your app's origin; there is no secret.",
            "flows": {"authorizationCode": {
                "authorizationUrl": "/oauth/authorize",
                "tokenUrl": "/oauth/token",
                "refreshUrl": "/oauth/token",
                "scopes": scopes,
            }},
        },
    })
}

/// Handlers name `bearer` with a scope, or `password` where no token or app will do.
fn add_oauth(operation: &mut Value) {
    let mut alternatives = Vec::new();
    for requirement in operation["security"].as_array().cloned().unwrap_or_default() {
        if let Some(scopes) = requirement.get("bearer") {
            alternatives.extend([requirement.clone(), json!({"oauth": scopes})]);
        } else if requirement.get("password").is_some() {
            alternatives.push(json!({"bearer": []}));
            operation["x-password-sign-in"] = true.into();
            let description = operation["description"].as_str().unwrap_or_default();
            operation["description"] =
                format!("{description}\n\nOnly a password sign-in may do this.").trim().into();
        } else {
            alternatives.push(requirement);
        }
    }
    operation["security"] = alternatives.into();
}

fn has_parameter(operation: &Value, name: &str) -> bool {
    operation["parameters"]
        .as_array()
        .is_some_and(|parameters| parameters.iter().any(|parameter| parameter["name"] == name))
}

fn describe_parameters(operation: &mut Value) {
    for parameter in operation.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten() {
        let description = match parameter["name"].as_str().unwrap_or_default() {
            "limit" => "How many items the page holds.",
            "cursor" => "The `next_cursor` of the page before.",
            "If-Match" => "The ETag that was read. If the thing has changed since, the answer is 412.",
            "If-None-Match" => "`*` makes the write create only: if the id is taken, the answer is 412.",
            "Idempotency-Key" => {
                "Up to 255 characters of your choosing. For a day, a request sent again with it takes effect once, and gets its first answer."
            }
            _ => "",
        };
        if !description.is_empty() && parameter.get("description").is_none() {
            parameter["description"] = description.into();
        }
        // A parameter can be left out, but never null.
        if let Some([kind, _null]) = parameter["schema"]["type"].as_array().map(Vec::as_slice) {
            parameter["schema"]["type"] = kind.clone();
        }
    }
}

fn add_headers(operation: &mut Value) {
    let header = |description: &str| json!({"description": description, "schema": {"type": "string"}});
    let is_cached = operation["responses"].get("304").is_some();
    let is_conditional = has_parameter(operation, "If-Match");
    let is_save = operation["responses"].get("200").is_some();
    for (status, response) in operation["responses"].as_object_mut().into_iter().flatten() {
        if response
            .pointer("/content/application~1json/schema/$ref")
            .is_some_and(|name| name == "#/components/schemas/Deck")
        {
            response["headers"]["ETag"] = header("The revision, for `If-Match`.");
        } else if is_cached && status == "200" {
            response["headers"]["ETag"] =
                header("For `If-None-Match`, and of a system, set or format for `If-Match`.");
        } else if is_conditional && is_save && ["200", "201", "204"].contains(&status.as_str()) {
            response["headers"]["ETag"] = header("For `If-Match`. A dry run has none.");
        } else if status == "412" {
            response["headers"]["ETag"] =
                header("The current revision, for `If-Match`, if the thing exists.");
        }
    }
}

/// openapi-python-client drops a response of a media type that it does not know.
fn offer_files_as_bytes(operation: &mut Value) {
    let is_unknown = |media_type: &String| {
        media_type.starts_with("image/")
            || ["application/xml", "application/pdf"].contains(&media_type.as_str())
    };
    if let Some(content) = operation.pointer_mut("/responses/200/content").and_then(Value::as_object_mut)
        && content.keys().all(is_unknown)
    {
        content.insert("application/octet-stream".to_owned(), json!({"schema": Binary::schema()}));
    }
}

fn add_errors(path: &str, operation: &mut Value) {
    let has_body = operation.get("requestBody").is_some();
    let is_secured = operation["security"].as_array().is_some_and(|alternatives| !alternatives.is_empty());
    let common = [
        (true, "400", "`invalid_parameter`, `malformed_json` or `malformed_request`"),
        (is_secured, "401", "`unauthenticated`, `invalid_token` or `token_expired`"),
        (is_secured, "403", "`missing_scope` or `forbidden`"),
        (path.contains('{'), "404", "`not_found`: it does not exist, or the caller may not see it"),
        (has_parameter(operation, "If-None-Match"), "412", "`stale_revision` or `already_exists`"),
        (has_parameter(operation, "If-Match"), "412", "`stale_revision`"),
        (has_body, "413", "`body_too_large`"),
        (has_body, "415", "`unsupported_media_type`"),
        (true, "422", "`invalid_field`"),
        (true, "429", "`rate_limited`; wait for `Retry-After` seconds"),
        (true, "503", "`database_unavailable` or `busy`; wait for `Retry-After` seconds"),
    ];
    let further = [
        (has_parameter(operation, "Idempotency-Key"), "422", "idempotency_key_reused"),
        (SHARING.iter().any(|id| operation["operationId"] == *id), "403", "taken_down"),
    ];
    let Some(responses) = operation["responses"].as_object_mut() else { return };
    for (_, status, description) in common.into_iter().filter(|(applies, ..)| *applies) {
        responses.entry(status).or_insert_with(|| json!({"description": description}));
    }
    for (_, status, code) in further.into_iter().filter(|(applies, ..)| *applies) {
        if let Some(Value::String(description)) =
            responses.get_mut(status).map(|response| &mut response["description"])
            && !description.contains(code)
        {
            description.push_str(&format!("; or `{code}`"));
        }
    }
    for (_, response) in responses.iter_mut().filter(|(status, _)| status.as_str() >= "400") {
        response["content"] =
            json!({"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}});
    }
}
