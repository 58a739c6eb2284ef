//! Files in responses, and the links inside them.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::http::header::{
    Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue,
};
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest, HttpResponse, HttpResponseBuilder};
use quarterdeck_cards::text::slug;
use quarterdeck_files::Export;
use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, SchemaFormat, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::error::{Error, Result};
use crate::service::AppState;

/// The schema of a file's bytes.
pub enum Binary {}

impl PartialSchema for Binary {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary)))
            .into()
    }
}

impl ToSchema for Binary {}

/// Sends a file under a user's name for it.
pub fn download(
    mut response: HttpResponseBuilder,
    name: &str,
    Export { bytes, media_type, extension }: Export,
) -> HttpResponse {
    response.content_type(media_type).insert_header(attachment(name, extension)).body(bytes)
}

/// The header that gives a file a user's name for it, made safe for headers and file systems.
pub fn attachment(name: &str, extension: &str) -> ContentDisposition {
    let is_unsafe = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let readable: String = name.trim_start_matches('.').replace(is_unsafe, "_").chars().take(80).collect();
    let readable = ExtendedValue {
        charset: Charset::Ext("UTF-8".to_owned()),
        language_tag: None,
        value: format!("{readable}.{extension}").into_bytes(),
    };
    let parameters = vec![
        DispositionParam::Filename(format!("{}.{extension}", slug(name))),
        DispositionParam::FilenameExt(readable),
    ];
    ContentDisposition { disposition: DispositionType::Attachment, parameters }
}

/// The address at which users reach the service, without a final slash.
#[derive(Debug, Clone)]
pub struct PublicUrl(pub String);

impl FromRequest for PublicUrl {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let configured =
            request.app_data::<Data<AppState>>().and_then(|app| app.settings.public_url.as_ref());
        let url = configured.map(|url| url.origin().ascii_serialization());
        ready(Ok(Self(url.unwrap_or_else(|| super::forwarded::origin(request)))))
    }
}
