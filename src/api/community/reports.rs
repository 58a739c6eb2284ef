//! Reporting a deck, card or comment, and what admins do about it.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, get, patch, post};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::comments::check_text;
use crate::api::http::{
    Address, Body, Cursor, Input, Limit, NoParams, Params, Routes, page_of, same_variants, split_page,
};
use crate::auth::{Caller, Visitor};
use crate::error::{Error, Result};
use crate::ids::{DeckId, ReportId, Username};
use crate::service::AppState;
use crate::service::community::reports::{self, Status, SubjectKind};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(file_report).service(list_reports).service(resolve_report);
}

/// What can be reported.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ReportKind {
    Deck,
    Card,
    Comment,
}

same_variants!(ReportKind, SubjectKind: Deck, Card, Comment);

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ReportStatus {
    #[default]
    Open,
    Dismissed,
    TakenDown,
}

same_variants!(ReportStatus, Status: Open, Dismissed, TakenDown);

/// A report, as whoever made it sees it.
#[derive(Serialize, ToSchema)]
pub struct FiledReport {
    id: ReportId,
    kind: ReportKind,
    /// The id of the deck, card or comment.
    subject: String,
    reason: String,
    status: ReportStatus,
    created_at: Timestamp,
}

impl FiledReport {
    pub(super) fn of(report: &reports::Report) -> Result<Self> {
        Ok(Self {
            id: report.id.clone(),
            kind: SubjectKind::of(report)?.into(),
            subject: report.subject_id.clone(),
            reason: report.reason.clone(),
            status: Status::of(report)?.into(),
            created_at: report.created_at,
        })
    }
}

/// A report, as admins see it.
#[derive(Serialize, ToSchema)]
pub struct Report {
    #[serde(flatten)]
    #[schema(inline)]
    filed: FiledReport,
    /// Null for someone who was not signed in.
    #[schema(required)]
    reporter: Option<Username>,
    /// Whose work the subject is; null for what is built in.
    #[schema(required)]
    author: Option<Username>,
    /// For a comment, the deck that it is on.
    #[schema(required)]
    deck: Option<DeckId>,
    /// The name of the deck or card, when it was reported. Empty for a comment.
    title: String,
    /// The comment, or the start of the description or card text, when it was reported.
    excerpt: String,
    #[schema(required)]
    resolved_at: Option<Timestamp>,
}

page_of!(ReportPage, Report);

impl TryFrom<reports::Report> for Report {
    type Error = Error;

    fn try_from(report: reports::Report) -> Result<Self> {
        Ok(Self {
            filed: FiledReport::of(&report)?,
            reporter: report.reporter_id,
            author: report.author_id,
            deck: report.deck_id,
            title: report.title,
            excerpt: report.excerpt,
            resolved_at: report.resolved_at,
        })
    }
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"kind": "deck", "subject": "ensign-iron-wall", "reason": "Its notes are an advert."})))]
struct ReportInput {
    kind: ReportKind,
    /// The id of the deck, card or comment.
    subject: String,
    #[validate(custom(function = check_text))]
    #[schema(min_length = 1, max_length = 4000)]
    reason: String,
}

impl Input for ReportInput {}

/// Report a deck, card or comment
///
/// Anyone may report what they can see, with or without an account. Only admins learn who did. A user's second
/// report on the same thing replaces the first, while that is open.
#[utoipa::path(tag = "community", security((), ("bearer" = [])), request_body = ReportInput, responses(
    (status = 201, description = "The report.", body = FiledReport),
    (status = 404, description = "`not_found`: the subject does not exist, or the caller may not see it"),
    (status = 409, description = "`quota_exceeded`"),
))]
#[post("/reports")]
async fn file_report(
    app: Data<AppState>,
    visitor: Visitor,
    Address(from): Address,
    _: NoParams,
    Body(ReportInput { kind, subject, reason }): Body<ReportInput>,
) -> Result<HttpResponse> {
    let report = reports::file(&app, &visitor, from, kind.into(), subject, reason).await?;
    Ok(HttpResponse::Created().json(FiledReport::of(&report)?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ReportParams {
    /// `open` by default.
    #[serde(default)]
    #[param(inline)]
    status: ReportStatus,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// List reports
///
/// For admins. A report is kept for 90 days after it is resolved.
#[utoipa::path(tag = "community", security(("password" = [])), params(ReportParams), responses(
    (status = 200, description = "Newest first.", body = ReportPage),
    (status = 403, description = "`forbidden` or `password_sign_in_required`"),
))]
#[get("/reports")]
async fn list_reports(
    app: Data<AppState>,
    caller: Caller,
    Params(ReportParams { status, limit: Limit(limit), cursor }): Params<ReportParams>,
) -> Result<Json<ReportPage>> {
    let found = reports::list(&app, &caller, status.into(), Cursor::key(&cursor)?, limit + 1).await?;
    let (found, next_cursor) = split_page(found, limit, |last| (last.created_at, last.id.clone()));
    let items = found.into_iter().map(Report::try_from).collect::<Result<_>>()?;
    Ok(Json(ReportPage { items, next_cursor, total: None }))
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"status": "dismissed"})))]
struct ReportResolution {
    #[schema(inline)]
    status: Outcome,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Dismissed,
    TakenDown,
}

impl Input for ReportResolution {}

/// Dismiss a report, or take its subject down
///
/// For admins. It resolves every open report on the same subject. Taking down makes a deck private and keeps it so,
/// deletes a comment, or takes down every set that holds a card.
#[utoipa::path(tag = "community", security(("password" = [])),
    request_body(content((ReportResolution = "application/merge-patch+json"))),
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The report.", body = Report),
        (status = 403, description = "`password_sign_in_required`, or `forbidden` for taking down what is built in"),
        (status = 409, description = "`already_taken_down` or `card_withdrawn`"),
    ),
)]
#[patch("/reports/{id}")]
async fn resolve_report(
    app: Data<AppState>,
    caller: Caller,
    id: Path<ReportId>,
    _: NoParams,
    body: Result<Body<ReportResolution>>,
) -> Result<Json<Report>> {
    caller.require_password_sign_in()?;
    let status = match body?.0.status {
        Outcome::Dismissed => Status::Dismissed,
        Outcome::TakenDown => Status::TakenDown,
    };
    reports::resolve(&app, &caller, id.into_inner(), status).await?.try_into().map(Json)
}
