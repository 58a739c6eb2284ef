//! A system's members and its owner.

use actix_web::http::StatusCode;
use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, delete, get, put};
use quarterdeck_cards::catalogue::Role;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use crate::api::http::{Body, Input, NoParams, PageParams, Params, Routes, page_by_key, page_of};
use crate::auth::Caller;
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;
use crate::service::publishing::members;

pub fn routes(config: &mut Routes) {
    config.service(list_members).service(put_member).service(delete_member);
    config.service(hand_on_system).service(list_memberships);
}

/// A user's part in a system that another owns.
#[derive(Serialize, ToSchema)]
pub struct Member {
    system: String,
    username: Username,
    role: Role,
    /// Whether they may take the system over, with `PUT /systems/{id}/owner`.
    offered_ownership: bool,
}

page_of!(MemberPage, Member);

impl From<members::Member> for Member {
    fn from(members::Member { system, user, role, is_offered_ownership }: members::Member) -> Self {
        Self { system, username: user, role, offered_ownership: is_offered_ownership }
    }
}

impl Member {
    pub(in crate::api) async fn all_of(app: &AppState, caller: &Caller) -> Result<Vec<Self>> {
        Ok(members::memberships(app, caller).await?.into_iter().map(Self::from).collect())
    }
}

fn page(members: Vec<Member>, params: &PageParams) -> Result<Json<MemberPage>> {
    let total = Some(members.len());
    let key = |member: &Member| (member.system.clone(), member.username.clone());
    let (items, next_cursor) = page_by_key(members, params.limit, &params.cursor, key)?;
    Ok(Json(MemberPage { items, next_cursor, total }))
}

/// Usernames are in lower case, however they are typed.
fn username(typed: &str) -> Username {
    Username(typed.trim().to_lowercase())
}

/// List a system's members
///
/// For its owner and its members. The owner is not in the list.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "tidewater"), PageParams),
    responses((status = 200, description = "By username.", body = MemberPage)),
)]
#[get("/systems/{id}/members")]
async fn list_members(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Params(params): Params<PageParams>,
) -> Result<Json<MemberPage>> {
    page(members::list(&app, &caller, &id).await?.into_iter().map(Member::from).collect(), &params)
}

/// List the systems of which you are a member
#[utoipa::path(tag = "accounts", security(("bearer" = ["catalogue:read"])), params(PageParams), responses(
    (status = 200, description = "By system.", body = MemberPage),
))]
#[get("/me/memberships")]
async fn list_memberships(
    app: Data<AppState>,
    caller: Caller,
    Params(params): Params<PageParams>,
) -> Result<Json<MemberPage>> {
    page(Member::all_of(&app, &caller).await?, &params)
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"role": "maintainer"})))]
struct MemberInput {
    role: Role,
}

impl Input for MemberInput {
    const ECHOED: &[&str] = &["system", "username", "offered_ownership"];
}

/// Add a member, or change their role
///
/// For the system's owner. The token needs `catalogue:read` too.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write", "catalogue:read"])), request_body = MemberInput,
    params(("id" = String, Path, example = "tidewater"), ("username" = String, Path, example = "carol")),
    responses(
        (status = 200, description = "They were a member already.", body = Member),
        (status = 201, description = "The new member.", body = Member),
        (status = 409, description = "`quota_exceeded` or `conflict`"),
    ),
)]
#[put("/systems/{id}/members/{username}")]
async fn put_member(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(String, String)>,
    _: NoParams,
    Body(MemberInput { role }): Body<MemberInput>,
) -> Result<HttpResponse> {
    let (system, user) = path.into_inner();
    let (member, is_new) = members::put(&app, &caller, &system, username(&user), role).await?;
    Ok(HttpResponse::build(if is_new { StatusCode::CREATED } else { StatusCode::OK })
        .json(Member::from(member)))
}

/// Remove a member
///
/// The system's owner removes anyone, and a member can leave.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path, example = "tidewater"), ("username" = String, Path, example = "carol")),
    responses((status = 204, description = "They are no longer a member. Their decks stay readable to them.")),
)]
#[delete("/systems/{id}/members/{username}")]
async fn delete_member(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(String, String)>,
    _: NoParams,
) -> Result<HttpResponse> {
    let (system, user) = path.into_inner();
    members::remove(&app, &caller, &system, username(&user)).await?;
    Ok(HttpResponse::NoContent().finish())
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"username": "carol"})))]
struct NewOwner {
    username: String,
}

impl Input for NewOwner {}

/// Who has a system.
#[derive(Serialize, ToSchema)]
struct Ownership {
    owner: Username,
    /// The maintainer who has yet to accept it.
    #[schema(required)]
    offered_to: Option<Username>,
}

/// Hand a system on
///
/// The owner names a maintainer, who accepts by sending the same request. The former owner stays as a
/// maintainer. An owner who names themselves withdraws the offer. The token needs `catalogue:read` too.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write", "catalogue:read"])), request_body = NewOwner,
    params(("id" = String, Path, example = "tidewater")),
    responses(
        (status = 200, description = "The user who was named owns it.", body = Ownership),
        (status = 202, description = "It is offered to them.", body = Ownership),
        (status = 409, description = "`quota_exceeded`: it does not fit the new owner's quotas; or `conflict`"),
    ),
)]
#[put("/systems/{id}/owner")]
async fn hand_on_system(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    _: NoParams,
    Body(body): Body<NewOwner>,
) -> Result<HttpResponse> {
    let members::Ownership { owner, offered_to } =
        members::hand_on(&app, &caller, &id, username(&body.username)).await?;
    let status = if offered_to.is_some() { StatusCode::ACCEPTED } else { StatusCode::OK };
    Ok(HttpResponse::build(status).json(Ownership { owner, offered_to }))
}
