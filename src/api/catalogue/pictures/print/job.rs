//! Streams cards as a PDF. Each page is a task of its own in the pool, so a long file delays no other picture.

use std::collections::HashMap;
use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::web::{Bytes, Data};
use futures_util::stream;
use quarterdeck_cards::catalogue::{CardIndex, SetId};
use quarterdeck_files::art::Side;

use crate::api::catalogue::pictures::choice::{Choice, design_of};
use crate::api::http::attachment;
use crate::error::{Error, Kind, Result};
use crate::pictures::pdf::{CARDS_ON_A_PAGE, Document, Drawing, Paper};
use crate::pictures::{PrintStyle, Size};
use crate::service::catalogue::{LoadedSystem, art_file, changed_among};
use crate::service::{AppState, Requester};

const MAX_PAGES: usize = 1000;

/// Copies of one printing. The caller can see it.
pub(super) struct Copies {
    pub card: CardIndex,
    pub set: Option<SetId>,
    pub count: usize,
}

pub(super) struct PrintJob {
    pub system: Arc<LoadedSystem>,
    pub title: String,
    pub cards: Vec<Copies>,
    /// The fan whose versions `since` counts; `None` for the system's.
    pub fan: Option<String>,
    pub since: Option<u32>,
    pub paper: Paper,
    pub style: PrintStyle,
}

/// An index into the job's cards, and a side.
type Slot = (usize, Side);

impl PrintJob {
    pub(super) async fn send(mut self, app: Data<AppState>, requester: Requester) -> Result<HttpResponse> {
        let catalogue = self.system.catalogue();
        if let Some(since) = self.since {
            let ids = self.cards.iter().map(|copies| &catalogue.card(copies.card).id);
            let changed = changed_among(&app, &self.system, ids, (self.fan.as_deref(), since.into())).await?;
            self.cards.retain(|copies| changed.contains(catalogue.card(copies.card).id.as_str()));
        }
        let slots = self.slots()?;
        let mut response = HttpResponse::Ok();
        response.content_type("application/pdf").insert_header(attachment(&self.title, "pdf"));
        let document = Document::new(self.paper, self.style);
        let printer = Printer { job: self, slots, document, drawn: HashMap::new(), pages_done: 0 };
        // A failure breaks the connection, so that half a file cannot pass for a whole one.
        let pages = stream::try_unfold(Some(printer), move |printer| {
            let app = app.clone();
            let requester = requester.clone();
            async move {
                let Some(printer) = printer else { return Ok(None) };
                printer.next_page(&app, &requester).await.map(Some)
            }
        });
        Ok(response.streaming(pages))
    }

    /// A two-faced card's back follows its front.
    fn slots(&self) -> Result<Vec<Slot>> {
        let most = MAX_PAGES * CARDS_ON_A_PAGE;
        let slots = self.cards.iter().enumerate().flat_map(|(index, copies)| {
            let has_back = self.system.catalogue().card(copies.card).face.back.is_some();
            let sides = [Side::Front].into_iter().chain(has_back.then_some(Side::Back));
            std::iter::repeat_n(sides, copies.count).flatten().map(move |side| (index, side))
        });
        let slots: Vec<_> = slots.take(most + 1).collect();
        let (code, detail) = match (slots.len(), self.since) {
            (0, Some(since)) => {
                ("nothing_to_print", format!("None of the cards has changed since version {since}."))
            }
            (0, None) => ("nothing_to_print", "There are no cards to print.".to_owned()),
            (cards, _) if cards > most => ("too_many_cards", format!("A PDF holds at most {most} cards.")),
            _ => return Ok(slots),
        };
        Err(Error::new(Kind::Invalid, code, detail))
    }

    fn choice(&self, (index, side): Slot) -> Choice<'_> {
        let Copies { card, set, .. } = &self.cards[index];
        let card = self.system.catalogue().card(*card);
        Choice { system: &self.system, card, printing: set.as_ref().and_then(|set| card.printing(set)), side }
    }
}

struct Printer {
    job: PrintJob,
    slots: Vec<Slot>,
    document: Document,
    drawn: HashMap<Slot, Drawing>,
    pages_done: usize,
}

impl Printer {
    fn page(&self) -> &[Slot] {
        self.slots.chunks(CARDS_ON_A_PAGE).nth(self.pages_done).unwrap_or_default()
    }

    /// The bytes of a page, and the printer unless that was the last page.
    async fn next_page(mut self, app: &AppState, requester: &Requester) -> Result<(Bytes, Option<Self>)> {
        let mut files = HashMap::new();
        for slot in self
            .page()
            .iter()
            .filter(|slot| self.job.style == PrintStyle::Colour && !self.drawn.contains_key(slot))
        {
            let choice = self.job.choice(*slot);
            if let Some(art) = choice.art().filter(|_| !files.contains_key(slot)) {
                let file = art_file(app, &choice.card.id, &art.hash, Size::Large).await?;
                files.extend(file.map(|file| (*slot, Arc::new(file))));
            }
        }
        let draw = move || {
            self.draw_page(&files)?;
            if !self.page().is_empty() {
                return Ok((self.document.take_bytes().into(), Some(self)));
            }
            Ok((self.document.finish(&self.job.title).map_err(Error::internal)?.into(), None))
        };
        app.drawing.run(requester, draw).await
    }

    fn draw_page(&mut self, files: &HashMap<Slot, Arc<Vec<u8>>>) -> Result<()> {
        let job = &self.job;
        let mut cards = Vec::new();
        for slot in self.page().to_vec() {
            if !self.drawn.contains_key(&slot) {
                let drawing = self.document.draw(
                    design_of(&job.system)?,
                    &job.choice(slot).subject()?,
                    files.get(&slot),
                );
                self.drawn.insert(slot, drawing.map_err(Error::internal)?);
            }
            cards.push(self.drawn[&slot]);
        }
        self.pages_done += 1;
        let version = job.system.layer_version(job.fan.as_deref());
        let pages = self.slots.len().div_ceil(CARDS_ON_A_PAGE);
        let note =
            format!("Version {version} · page {} of {pages} · print at 100% for 63 × 88 mm", self.pages_done);
        self.document.add_page(&cards, [&job.title, &note]).map_err(Error::internal)
    }
}
