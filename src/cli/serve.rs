//! `quarterdeck serve`.

use std::io::IsTerminal;
use std::process::ExitCode;

use tracing_subscriber::EnvFilter;

use crate::settings::{LogFormat, Settings};
use crate::{api, service};

/// `simplecss` would warn of the fonts in every card picture, which are loaded in another way.
const DEFAULT_LOG: &str = "warn,quarterdeck=info,simplecss=error";

pub fn run(settings: Settings) -> anyhow::Result<ExitCode> {
    let filter = EnvFilter::try_from_env("QUARTERDECK_LOG").unwrap_or_else(|_| EnvFilter::new(DEFAULT_LOG));
    // Reporting a failure to log would panic when the disk that holds the log is full.
    let log = tracing_subscriber::fmt().log_internal_errors(false);
    let log = log.with_env_filter(filter).with_writer(std::io::stderr);
    match settings.log_format {
        LogFormat::Text => log.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    actix_web::rt::System::new().block_on(async { api::serve(service::start(settings).await?).await })?;
    Ok(ExitCode::SUCCESS)
}
