//! The sitemap of public cards and decks, in parts that an index lists, and the `robots.txt` that names it.

use actix_web::HttpResponse;
use actix_web::http::header::{CacheControl, CacheDirective, ContentType};
use actix_web::web::{self, Data, Path, ServiceConfig};
use html_escape::encode_text;

use super::http::{Address, PublicUrl};
use crate::error::Result;
use crate::service::{AppState, previews};

pub fn routes(config: &mut ServiceConfig) {
    // A sitemap may list only what lies below its own folder, so all are at the root.
    config
        .route("/robots.txt", web::get().to(robots))
        .route("/sitemap.xml", web::get().to(index))
        .route("/sitemap.decks.{part}.xml", web::get().to(decks))
        .route("/sitemap.cards.{system}.{part}.xml", web::get().to(cards));
}

async fn robots(PublicUrl(origin): PublicUrl) -> HttpResponse {
    let rules = format!("User-agent: *\nAllow: /\n\nSitemap: {origin}/sitemap.xml\n");
    HttpResponse::Ok().insert_header(ContentType::plaintext()).body(rules)
}

fn location(PublicUrl(origin): &PublicUrl, path: &str) -> String {
    format!("<loc>{}{}</loc>", encode_text(origin), encode_text(path))
}

fn document(root: &str, item: &str, contents: impl Iterator<Item = String>) -> HttpResponse {
    let items = String::from_iter(contents.map(|content| format!("<{item}>{content}</{item}>\n")));
    let xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{items}</{root}>\n"
    );
    HttpResponse::Ok()
        .insert_header(CacheControl(vec![CacheDirective::NoCache]))
        .content_type("application/xml")
        .body(xml)
}

async fn index(app: Data<AppState>, url: PublicUrl, Address(from): Address) -> Result<HttpResponse> {
    app.limits.count_sitemap(from)?;
    let parts = previews::sitemap_parts(&app).await?;
    let of_decks = (0..parts.of_decks).map(|part| format!("/sitemap.decks.{part}.xml"));
    let of_system = |(system, parts): (String, usize)| {
        (0..parts).map(move |part| format!("/sitemap.cards.{system}.{part}.xml"))
    };
    let paths = of_decks.chain(parts.of_cards.into_iter().flat_map(of_system));
    Ok(document("sitemapindex", "sitemap", paths.map(|path| location(&url, &path))))
}

async fn decks(
    app: Data<AppState>,
    url: PublicUrl,
    Address(from): Address,
    part: Path<u16>,
) -> Result<HttpResponse> {
    app.limits.count_sitemap(from)?;
    let decks = previews::listed_decks(&app, *part).await?.into_iter();
    let entries = decks.map(|(id, saved_at)| {
        format!("{}<lastmod>{}</lastmod>", location(&url, &format!("/decks/{id}")), saved_at.date())
    });
    Ok(document("urlset", "url", entries))
}

async fn cards(
    app: Data<AppState>,
    url: PublicUrl,
    Address(from): Address,
    path: Path<(String, u16)>,
) -> Result<HttpResponse> {
    app.limits.count_sitemap(from)?;
    let (system, part) = path.into_inner();
    let cards = previews::listed_cards(&app, &system, part).await?;
    Ok(document("urlset", "url", cards.iter().map(|id| location(&url, &format!("/cards/{id}")))))
}
