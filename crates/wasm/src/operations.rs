//! What the package can ask. Each operation takes the fields of the route that it stands for.

use std::cell::OnceCell;

use chrono::NaiveDate;
use quarterdeck_cards::advice::{self, Costs, Repair};
use quarterdeck_cards::autocomplete::Names;
use quarterdeck_cards::catalogue::{Card, CardId, CardIndex, FormatId, Viewer};
use quarterdeck_cards::deck::{DeckList, Judge, Meta, Verdict};
use quarterdeck_cards::json::from_slice;
use quarterdeck_cards::query::{Found, Search};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::{self as files, Environment, ExportKind, Exported, ImportedDeck};
use serde::{Deserialize, Serialize};

use crate::encode;
use crate::failure::Failure;

const PAGE_SIZE: usize = 50;
const SUGGESTIONS: usize = 20;

type Result<T> = std::result::Result<T, Failure>;

pub struct Loaded {
    snapshot: Snapshot,
    names: OnceCell<Names>,
}

/// The fields of all operations. Unknown ones are ignored, so that a whole deck can be passed.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    format: String,
    cards: DeckList,
    ids: Vec<CardId>,
    q: Option<String>,
    sort: Option<String>,
    limit: Option<usize>,
    cursor: Option<String>,
    zone: Option<String>,
    costs: bool,
    types: bool,
    keep: Option<Vec<CardId>>,
    #[serde(rename = "as")]
    kind: ExportKind,
    name: Option<String>,
    description: Option<String>,
    tags: Option<Vec<String>>,
    meta: Option<Meta>,
}

/// What a card says that depends on the date. JavaScript holds the rest, as the server wrote it.
#[derive(Serialize)]
struct Hit<'a> {
    id: &'a CardId,
    legal_in: Vec<&'a FormatId>,
    spoiler: bool,
}

#[derive(Serialize)]
struct Page<'a> {
    items: Vec<Hit<'a>>,
    next_cursor: Option<&'a CardId>,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Costs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    types: Option<Vec<String>>,
}

#[derive(Serialize)]
struct File {
    text: String,
    media_type: &'static str,
    extension: &'static str,
}

impl Loaded {
    pub fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, names: OnceCell::new() }
    }

    pub fn answer(&self, operation: &[u8], json: &[u8], file: &[u8], date: NaiveDate) -> Vec<u8> {
        let call = match from_slice(json) {
            Ok(request) => Call { snapshot: &self.snapshot, request, date },
            Err(error) => return encode(Result::<()>::Err(error.into())),
        };
        match operation {
            b"lookup" => encode(Ok(call.look_up())),
            b"search" => encode(call.search()),
            b"complete" => {
                encode(Ok(call.complete(self.names.get_or_init(|| Names::new(self.snapshot.catalogue())))))
            }
            b"validate" => encode(call.validate()),
            b"candidates" => encode(call.candidates()),
            b"repair" => encode(call.repair()),
            b"import" => encode(call.import(file)),
            b"export" => encode(call.export()),
            _ => encode(Result::<()>::Err(Failure::new("not_found", "There is no such operation."))),
        }
    }
}

struct Call<'a> {
    snapshot: &'a Snapshot,
    request: Request,
    date: NaiveDate,
}

impl<'a> Call<'a> {
    fn look_up(&self) -> Page<'a> {
        let cards = self.request.ids.iter().filter_map(|id| self.snapshot.catalogue().index_of(id.as_str()));
        self.only_page(cards.collect())
    }

    fn search(&self) -> Result<Page<'a>> {
        Ok(self.page(&self.snapshot.search(&self.asked()?, self.date)?))
    }

    fn complete(&self, names: &Names) -> Page<'a> {
        let typed = self.request.q.as_deref().unwrap_or_default();
        self.only_page(names.complete(typed, self.request.limit.unwrap_or(SUGGESTIONS)))
    }

    fn validate(&self) -> Result<Verdict> {
        Ok(self.judge(&self.request.format)?.verdict(&self.request.cards))
    }

    fn candidates(&self) -> Result<Page<'a>> {
        let Request { format, cards, zone, costs, types, .. } = &self.request;
        let judge = self.judge(format)?;
        let zone = zone.as_ref().map(|zone| judge.catalogue().system().require_zone(zone)).transpose()?;
        let found = judge.candidates(cards, zone, &self.asked()?)?;
        Ok(Page {
            costs: costs.then(|| advice::costs(&judge, cards, &found.cards, zone)),
            types: types.then(|| judge.candidate_types(cards, zone)),
            ..self.page(&found)
        })
    }

    fn repair(&self) -> Result<Repair> {
        let Request { format, cards, keep, .. } = &self.request;
        Ok(advice::repair(&self.judge(format)?, cards, keep.as_deref().unwrap_or_default()))
    }

    /// A JSON export is read in its own format, if the system has that.
    fn import(&self, file: &[u8]) -> Result<ImportedDeck> {
        let read = |judge: &Judge| {
            files::import_utf8(file, judge).map_err(|error| Failure::new(error.code(), error))
        };
        let asked = self.judge(&self.request.format)?;
        let imported = read(&asked)?;
        Ok(match imported.format.as_ref().and_then(|own| self.judge(own).ok()) {
            Some(own) => ImportedDeck::new(read(&own)?, &own),
            None => ImportedDeck::new(imported, &asked),
        })
    }

    fn export(&self) -> Result<File> {
        let Request { format, cards, kind, name, description, tags, meta, .. } = &self.request;
        if kind.has_pictures() {
            let message = "This kind of file links to the server's pictures, so only the server writes it.";
            return Err(Failure::field("invalid_parameter", "/as", message));
        }
        let deck = Exported {
            name: name.as_deref().unwrap_or(kind.default_name()),
            description: description.as_deref().unwrap_or_default(),
            tags: tags.as_deref().unwrap_or_default(),
            meta: &meta.clone().unwrap_or_default(),
            list: cards,
        };
        let file = files::export(&deck, *kind, &self.judge(format)?, &NoServer)
            .map_err(|error| Failure::field("invalid_field", "/cards", error))?;
        let text = String::from_utf8_lossy(&file.bytes).into_owned();
        Ok(File { text, media_type: file.media_type, extension: file.extension })
    }

    fn judge(&self, format: &str) -> Result<Judge<'a>> {
        let unknown =
            || Failure::field("unknown_format", "/format", format!("There is no format `{format}`."));
        self.snapshot.judge(format, Viewer::Stranger, self.date).ok_or_else(unknown)
    }

    fn asked(&self) -> Result<Search<'_>> {
        let Request { q, sort, limit, cursor, .. } = &self.request;
        let unknown =
            || Failure::field("invalid_parameter", "/cursor", "This is no `next_cursor` of this list.");
        let after = cursor.as_ref().map(|id| self.snapshot.catalogue().index_of(id).ok_or_else(unknown));
        Ok(Search {
            query: q.as_deref().unwrap_or_default(),
            sort: sort.as_deref().unwrap_or_default(),
            after: after.transpose()?,
            limit: limit.unwrap_or(PAGE_SIZE).min(self.snapshot.catalogue().owner_card_count()),
            viewer: Viewer::Stranger,
        })
    }

    fn only_page(&self, cards: Vec<CardIndex>) -> Page<'a> {
        self.page(&Found { total: cards.len(), has_more: false, cards })
    }

    fn page(&self, found: &Found) -> Page<'a> {
        let snapshot = self.snapshot;
        let hit = |card: &CardIndex| {
            let allowing = snapshot.formats().filter(|format| snapshot.allows(format, *card, self.date));
            Hit {
                id: &snapshot.catalogue().card(*card).id,
                legal_in: allowing.map(|format| &format.id).collect(),
                spoiler: snapshot.catalogue().is_spoiler(*card, self.date),
            }
        };
        let items: Vec<_> = found.cards.iter().map(hit).collect();
        let next_cursor = items.last().filter(|_| found.has_more).map(|last| last.id);
        Page { items, next_cursor, total: found.total, costs: None, types: None }
    }
}

/// For the kinds of file that have no pictures.
struct NoServer;

impl Environment for NoServer {
    fn picture_url(&self, _: &Card, _: Option<&str>) -> String {
        String::new()
    }

    fn card_back_url(&self) -> String {
        String::new()
    }

    fn is_name_taken(&self, _: &Card) -> bool {
        false
    }
}
