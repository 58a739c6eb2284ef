//! Anyone reports what they can see, and an admin dismisses the report or takes its subject down.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use quarterdeck_cards::catalogue::{Card, CardId};
use serde::Deserialize;

use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Kind, Result};
use crate::ids::{CommentId, DeckId, ReportId, Username, random_id};
use crate::service::accounts::hold_account;
use crate::service::publishing::{self, Published};
use crate::service::quotas::{Quota, Quotas};
use crate::service::{AppState, decks};
use crate::store::decks::comments;
pub use crate::store::reports::Report;
use crate::store::{self, Tx, from_name, reports};
use crate::time::Timestamp;

const OPEN_BY_USER: Quota = Quota { of: "open reports for each user", most: 200 };
const ANONYMOUS: Quota =
    Quota { of: "open reports on one thing from people who are not signed in", most: 20 };
/// In characters: all of a comment, and the start of a longer text.
const EXCERPT_LENGTH: usize = 4000;
const KEPT_AFTER_RESOLUTION: Duration = Duration::from_hours(90 * 24);

/// What can be reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SubjectKind {
    Deck,
    Card,
    Comment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    Dismissed,
    TakenDown,
}

impl SubjectKind {
    fn name(self) -> &'static str {
        match self {
            Self::Deck => "deck",
            Self::Card => "card",
            Self::Comment => "comment",
        }
    }

    pub fn of(report: &Report) -> Result<Self> {
        from_name(&report.kind)
    }
}

impl Status {
    fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Dismissed => "dismissed",
            Self::TakenDown => "taken_down",
        }
    }

    pub fn of(report: &Report) -> Result<Self> {
        from_name(&report.status)
    }
}

/// What a report keeps of its subject.
struct Subject {
    deck: Option<DeckId>,
    author: Option<Username>,
    title: String,
    text: String,
}

impl Subject {
    async fn open(app: &AppState, visitor: &Visitor, kind: SubjectKind, id: &str) -> Result<Self> {
        let open_deck =
            async |id| decks::open(app, visitor, id, Scope::DecksRead).await.map(|opened| opened.deck);
        match kind {
            SubjectKind::Deck => {
                let decks::Deck { owner, content, .. } = open_deck(DeckId(id.to_owned())).await?;
                Ok(Self { deck: None, author: owner, title: content.name, text: content.description })
            }
            SubjectKind::Card => {
                let (system, card) = app.catalogues.card(id, visitor.catalogue_viewer()).await?;
                let card = system.catalogue().card(card);
                let author = card.id.author().or(system.owner()).map(|name| Username(name.to_owned()));
                Ok(Self { deck: None, author, title: card.face.name.clone(), text: card.face.text.clone() })
            }
            SubjectKind::Comment => {
                let missing = || Error::not_found("comment");
                let id = CommentId(id.to_owned());
                let comment = app
                    .database
                    .read(move |connection| comments::find(connection, &id))
                    .await?
                    .ok_or_else(missing)?;
                let deck = open_deck(comment.deck_id)
                    .await
                    .map_err(|error| if error.kind == Kind::NotFound { missing() } else { error })?;
                Ok(Self {
                    deck: Some(deck.id),
                    author: Some(comment.author_id),
                    // The deck's name is another user's text, which this report would keep after their deletion.
                    title: String::new(),
                    text: comment.body,
                })
            }
        }
    }
}

/// A user's second report on the same thing replaces the first, while that is open.
pub async fn file(
    app: &AppState,
    visitor: &Visitor,
    from: IpAddr,
    kind: SubjectKind,
    id: String,
    reason: String,
) -> Result<Report> {
    let reporter = visitor.0.as_ref().map(|caller| caller.user.clone());
    app.limits.count_report(reporter.as_ref(), from)?;
    let subject = Subject::open(app, visitor, kind, &id).await?;
    let report = Report {
        id: ReportId(random_id()),
        kind: kind.name().to_owned(),
        subject_id: id,
        deck_id: subject.deck,
        author_id: subject.author,
        title: subject.title,
        excerpt: subject.text.chars().take(EXCERPT_LENGTH).collect(),
        reporter_id: reporter,
        reason,
        status: Status::Open.name().to_owned(),
        created_at: Timestamp::now(),
        resolved_at: None,
    };
    let quotas = Quotas::of(&app.settings);
    let written = app.database.write(move |tx| {
        match &report.reporter_id {
            Some(reporter) => {
                hold_account(tx, reporter)?;
                let repeats = reports::open_repeats_of(tx, &report)?;
                reports::delete(tx, &repeats)?;
                quotas.check(OPEN_BY_USER, || reports::count_open_by(tx, reporter))?;
            }
            None => quotas.check(ANONYMOUS, || Ok(reports::open_repeats_of(tx, &report)?.len() as i64))?,
        }
        reports::insert(tx, &report).map(|()| report)
    });
    written.await
}

/// Up to `limit` reports that are older than the one given.
pub async fn list(
    app: &AppState,
    caller: &Caller,
    status: Status,
    before: Option<(Timestamp, ReportId)>,
    limit: usize,
) -> Result<Vec<Report>> {
    caller.require_password_sign_in()?;
    if !caller.acts_as_admin() {
        return Err(Error::forbidden("Only an admin can read reports."));
    }
    app.database.read(move |connection| reports::with_status(connection, status.name(), before, limit)).await
}

/// Resolves every open report on the same subject too.
pub async fn resolve(app: &AppState, caller: &Caller, id: ReportId, status: Status) -> Result<Report> {
    let missing = || Error::not_found("report");
    caller.require_password_sign_in()?;
    if !caller.acts_as_admin() {
        return Err(missing());
    }
    let report =
        app.database.read(move |connection| reports::find(connection, &id)).await?.ok_or_else(missing)?;
    match (Status::of(&report)?, status) {
        (current, _) if current == status => return Ok(report),
        (Status::TakenDown, _) => {
            let detail =
                "Its subject has been taken down. `quarterdeck admin lift` undoes that for a deck or a set.";
            return Err(Error::new(Kind::Conflict, "already_taken_down", detail));
        }
        _ => {}
    }
    let kind = SubjectKind::of(&report)?;
    let system = match kind {
        SubjectKind::Card => app.catalogues.get(CardId::from(report.subject_id.as_str()).system()).await?,
        _ => None,
    };
    let card = system.as_ref().and_then(|system| {
        Some(Arc::clone(system.catalogue().card(system.catalogue().index_of(&report.subject_id)?)))
    });
    let reported = card.clone();
    let written = app.database.write(move |tx| {
        match (status, kind, reported) {
            (Status::TakenDown, SubjectKind::Deck, _) => {
                take_down_deck(tx, &DeckId(report.subject_id.clone()))?
            }
            (Status::TakenDown, SubjectKind::Comment, _) => {
                take_down_comment(tx, &CommentId(report.subject_id.clone()))?
            }
            (Status::TakenDown, SubjectKind::Card, Some(card)) => take_down_card(tx, &card)?,
            _ => {}
        }
        reports::resolve(tx, &report, status.name())?;
        reports::find(tx, &report.id)?.ok_or_else(missing)
    });
    let report = written.await?;
    if let Some(card) = card {
        app.catalogues.refresh_with(card.id.system(), card.id.author()).await?;
    }
    Ok(report)
}

// A subject that has been deleted meanwhile needs nothing more.

fn take_down_deck(tx: &mut Tx, id: &DeckId) -> Result<()> {
    match store::decks::find(tx, id)? {
        Some(deck) if !deck.is_taken_down => decks::set_taken_down(tx, id, true),
        _ => Ok(()),
    }
}

fn take_down_comment(tx: &mut Tx, id: &CommentId) -> Result<()> {
    comments::find(tx, id)?.map_or(Ok(()), |comment| comments::delete(tx, &comment))
}

/// A card is hidden through its sets, since those are what its maker publishes and can fix.
fn take_down_card(tx: &mut Tx, card: &Card) -> Result<()> {
    if card.printings.is_empty() {
        let detail = "No set holds this card now. Take down a set that held it, or its system, with `quarterdeck admin`.";
        return Err(Error::new(Kind::Conflict, "card_withdrawn", detail));
    }
    let system = card.id.system();
    card.printings
        .iter()
        .try_for_each(|printing| publishing::take_down(tx, Published::Set { system, id: &printing.set }))
}

/// Deletes a few old reports. False once there are none.
pub(in crate::service) fn delete_some_expired(tx: &mut Tx) -> Result<bool> {
    reports::delete_some_resolved(tx, Timestamp::now() - KEPT_AFTER_RESOLUTION)
}
