//! The caller's own account.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, delete, get, post};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use super::sessions::check_password;
use crate::api::http::{Address, Body, Input, NoParams, Routes};
use crate::auth::{Caller, Scope, Secret};
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;
use crate::service::accounts::{deletion, profile};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(get_me).service(change_password).service(delete_account);
}

#[derive(Serialize, ToSchema)]
pub(super) struct Account {
    username: Username,
    is_admin: bool,
    created_at: Timestamp,
    /// What the token in use may do.
    scopes: Vec<Scope>,
}

impl Account {
    pub(super) async fn of(app: &AppState, caller: &Caller) -> Result<Self> {
        let user = profile::read(app, caller).await?;
        let scopes = caller.scopes.iter().collect();
        Ok(Self { username: user.id, is_admin: user.is_admin, created_at: user.created_at, scopes })
    }
}

/// Read the signed-in account
#[utoipa::path(tag = "accounts", security(("bearer" = [])), responses(
    (status = 200, description = "The account.", body = Account),
))]
#[get("/me")]
async fn get_me(app: Data<AppState>, caller: Caller, _: NoParams) -> Result<Json<Account>> {
    Account::of(&app, &caller).await.map(Json)
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"current_password": "correct horse battery", "new_password": "staple upon staple"})))]
struct PasswordChange {
    #[schema(value_type = String, format = Password)]
    current_password: Secret,
    #[validate(custom(function = check_password))]
    #[schema(value_type = String, format = Password, min_length = 8, max_length = 1024)]
    new_password: Secret,
}

impl Input for PasswordChange {}

/// Change the password
///
/// Every other password sign-in ends. Personal tokens and granted apps go on working.
#[utoipa::path(tag = "accounts", security(("password" = [])), request_body = PasswordChange, responses(
    (status = 204, description = "Changed."),
    (status = 403, description = "`wrong_password` or `password_sign_in_required`"),
))]
#[post("/me/password")]
async fn change_password(
    app: Data<AppState>,
    caller: Caller,
    Address(from): Address,
    _: NoParams,
    body: Result<Body<PasswordChange>>,
) -> Result<HttpResponse> {
    caller.require_password_sign_in()?;
    let Body(PasswordChange { current_password, new_password }) = body?;
    profile::change_password(&app, caller, current_password, new_password, from).await?;
    Ok(HttpResponse::NoContent().finish())
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"password": "correct horse battery"})))]
struct AccountDeletion {
    #[schema(value_type = String, format = Password)]
    password: Secret,
}

impl Input for AccountDeletion {}

/// Delete the account
///
/// Its decks, likes, comments, collections, tokens and sign-ins go at once and for good. What other people's
/// decks and games rely on stays. The username is never reissued.
#[utoipa::path(tag = "accounts", security(("password" = [])), request_body = AccountDeletion, responses(
    (status = 204, description = "Deleted."),
    (status = 403, description = "`wrong_password` or `password_sign_in_required`"),
))]
#[delete("/me")]
async fn delete_account(
    app: Data<AppState>,
    caller: Caller,
    Address(from): Address,
    _: NoParams,
    body: Result<Body<AccountDeletion>>,
) -> Result<HttpResponse> {
    caller.require_password_sign_in()?;
    deletion::delete(&app, &caller, body?.0.password, from).await?;
    Ok(HttpResponse::NoContent().finish())
}
