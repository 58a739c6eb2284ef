//! A file that is the same for as long as the process runs, so it is hashed and compressed once.

use std::io::Read;
use std::sync::Arc;

use actix_web::http::header::ContentEncoding;
use actix_web::web::{self, Bytes};
use actix_web::{HttpRequest, HttpResponse};
use flate2::Compression;
use flate2::read::GzEncoder;
use quarterdeck_cards::catalogue::Viewer;
use tokio::sync::OnceCell;

use super::Tag;
use super::compression::{accepts_gzip, is_compressible};
use crate::error::{Error, Result};

pub struct StaticFile {
    media_type: String,
    tag: Tag,
    plain: Bytes,
    /// Made when it is first asked for, so that it costs nothing at start-up. `None` if it is never made.
    gzip: Option<OnceCell<Bytes>>,
}

impl StaticFile {
    /// The name gives the media type.
    pub fn new(name: &str, contents: impl Into<Bytes>) -> Arc<Self> {
        Self::with_gzip(name, contents.into(), Some(OnceCell::new()))
    }

    /// For a file that is read anew for each request, and so is not worth compressing.
    pub fn uncompressed(name: &str, contents: impl Into<Bytes>) -> Arc<Self> {
        Self::with_gzip(name, contents.into(), None)
    }

    fn with_gzip(name: &str, plain: Bytes, gzip: Option<OnceCell<Bytes>>) -> Arc<Self> {
        let guessed = mime_guess::from_path(name).first_or_octet_stream();
        let charset = if guessed.type_() == mime_guess::mime::TEXT { "; charset=utf-8" } else { "" };
        Arc::new(Self {
            media_type: format!("{guessed}{charset}"),
            tag: Tag::of_body(&plain, Viewer::Stranger),
            plain,
            gzip,
        })
    }

    pub fn contents(&self) -> &[u8] {
        &self.plain
    }

    pub async fn respond(&self, request: &HttpRequest) -> Result<HttpResponse> {
        if let Some(unchanged) = self.tag.not_modified(request) {
            return Ok(unchanged);
        }
        let mut response = self.tag.ok();
        response.content_type(self.media_type.as_str());
        let Some(gzip) = &self.gzip else {
            // The header keeps the middleware from compressing it.
            return Ok(response.insert_header(ContentEncoding::Identity).body(self.plain.clone()));
        };
        if !(is_compressible(&self.media_type) && accepts_gzip(request)) {
            return Ok(response.body(self.plain.clone()));
        }
        let gzip = gzip.get_or_try_init(|| compress(self.plain.clone())).await?;
        response.insert_header(ContentEncoding::Gzip).insert_header(("vary", "accept-encoding"));
        Ok(response.body(gzip.clone()))
    }
}

async fn compress(plain: Bytes) -> Result<Bytes> {
    let compressed = web::block(move || {
        let mut gzip = Vec::new();
        GzEncoder::new(&plain[..], Compression::default()).read_to_end(&mut gzip).map(|_| gzip.into())
    });
    compressed.await.map_err(Error::internal)?.map_err(Error::internal)
}
