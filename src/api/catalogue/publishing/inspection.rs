//! Proposing a system from a sheet.

use actix_web::http::header::ContentLength;
use actix_web::web::{Data, Payload};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, post};
use quarterdeck_files::Charset;
use quarterdeck_files::sheet::{self, Inspection};
use serde::Deserialize;
use utoipa::IntoParams;

use super::sets::column_map;
use crate::api::http::{Binary, Params, Routes, read_bytes};
use crate::auth::Caller;
use crate::error::Result;
use crate::service::AppState;
use crate::service::publishing::inspection::{self, Inspect};
use crate::service::publishing::{Publisher, uploads};

pub fn routes(config: &mut Routes) {
    config.service(inspect_sheet);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct InspectParams {
    /// The name of the proposed system.
    #[param(min_length = 1, max_length = 200, nullable = false)]
    name: Option<String>,
    /// The workbook's worksheet to read, or `*` for all. Send the same with the upload.
    #[param(nullable = false)]
    worksheet: Option<String>,
    /// Corrections to the proposal: a JSON object of headers, each with the column or attribute that it is, or `""`
    /// to leave it out.
    #[param(nullable = false, example = r#"{"Kind": "type"}"#)]
    columns: Option<String>,
    /// A system that exists. Each column's `known_as` then says what that one would read it as.
    #[param(nullable = false)]
    system: Option<String>,
    /// The file's encoding by its WHATWG label, such as `windows-1252`. Left out, it is UTF-8. A byte-order
    /// mark overrides it.
    #[serde(default)]
    #[param(value_type = Option<String>, nullable = false)]
    charset: Charset,
}

/// Propose a system from a sheet
///
/// The answer's `system` can be sent to `PUT /systems/{id}` as it is. The same sheet then uploads unedited, with a
/// card for each row that has a name. Nothing is stored.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), params(InspectParams),
    request_body(description = "CSV, TSV, XLSX or a JSON array of flat objects, told apart by content; at most 64 MiB.", content(
        (inline(Binary) = "application/octet-stream", example = "Title,Type,Cost\nReef Guard,Unit,2\n"),
    )),
    responses(
        (status = 200, description = "What the sheet holds, and a system for it.", body = Inspection),
        (status = 404, description = "`not_found`: there is no such system"),
        (status = 422, description = "`invalid_sheet` or `invalid_encoding`"),
    ),
)]
#[post("/sheets/inspect")]
async fn inspect_sheet(
    app: Data<AppState>,
    request: HttpRequest,
    caller: Caller,
    Params(InspectParams { name, worksheet, columns, system, charset }): Params<InspectParams>,
    payload: Payload,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let columns = column_map(columns)?;
    let _room = uploads::make_room(&app, &publisher, request.get_header::<ContentLength>().map(usize::from))?;
    let sheet = read_bytes(&request, payload, sheet::MAX_BYTES).await?.into();
    let found =
        inspection::inspect(&app, &publisher, Inspect { sheet, name, charset, worksheet, columns, system })
            .await?;
    Ok(HttpResponse::Ok().json(found))
}
