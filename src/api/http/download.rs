//! Files in responses.

use actix_web::http::header::{
    Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue,
};
use actix_web::{HttpResponse, HttpResponseBuilder};
use quarterdeck_cards::text::slug;
use quarterdeck_files::Export;
use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, SchemaFormat, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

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
