//! Proposes a system from a sheet. Nothing is stored.

use indexmap::IndexMap;
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name};
use quarterdeck_files::Charset;
use quarterdeck_files::sheet::{self, InspectOptions, Inspection, Target};

use super::uploads::refusal;
use super::{Publisher, existing};
use crate::error::{Error, Result};
use crate::service::AppState;

pub struct Inspect {
    pub sheet: Vec<u8>,
    pub name: Option<String>,
    pub charset: Charset,
    pub worksheet: Option<String>,
    pub columns: IndexMap<String, String>,
    /// The id of a system to compare the columns with.
    pub system: Option<String>,
}

pub async fn inspect(app: &AppState, publisher: &Publisher, request: Inspect) -> Result<Inspection> {
    if let Some(name) = &request.name {
        check_name(name, MAX_NAME_LENGTH).map_err(|message| Error::parameter("name", message))?;
    }
    let compared = match &request.system {
        Some(id) => Some(existing(app.catalogues.get(id).await?.filter(|system| publisher.reads(system)))?),
        None => None,
    };
    let work = move || {
        let options = InspectOptions {
            name: request.name.as_deref(),
            charset: request.charset,
            worksheet: request.worksheet.as_deref(),
            columns: Some(&request.columns),
            compared: compared.as_ref().map(|system| Target::of(system.catalogue(), "")),
        };
        sheet::inspect(&request.sheet, options).map_err(refusal)
    };
    app.packing.run(&publisher.requester(), work).await
}
