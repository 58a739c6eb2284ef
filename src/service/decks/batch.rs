//! Verdicts on many lists at once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use quarterdeck_cards::deck::{DeckList, Verdict};
use quarterdeck_cards::json::FieldError;

use super::Unsaved;
use crate::auth::Visitor;
use crate::error::{Error, Kind, Result};
use crate::service::{AppState, Requester};

const MAX_LISTS: usize = 500;
/// Each may have to be loaded.
const MAX_SYSTEMS: usize = 20;
/// Violations and warnings in one answer, which bounds its size.
const MAX_VIOLATIONS: usize = 100_000;
/// How many lists are judged before another user's work gets a turn.
const LISTS_IN_A_TURN: usize = 25;

/// For each format and list, in order: its verdict, or why it was not judged.
pub async fn judge(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    lists: Vec<(String, DeckList)>,
) -> Result<Vec<Result<Verdict>>> {
    if lists.len() > MAX_LISTS {
        return Err(too_much(format!("Send at most {MAX_LISTS} lists at once.")));
    }
    let mut waiting = with_formats(app, visitor, lists).await?.into_iter();
    let mut outcomes = Vec::with_capacity(waiting.len());
    let mut violations = 0;
    while waiting.len() > 0 {
        let turn: Vec<_> = waiting.by_ref().take(LISTS_IN_A_TURN).collect();
        let judged: Vec<_> =
            app.advising.run(requester, move || Ok(turn.into_iter().map(judge_one).collect())).await?;
        violations += judged
            .iter()
            .flatten()
            .map(|verdict| verdict.violations.len() + verdict.warnings.len())
            .sum::<usize>();
        if violations > MAX_VIOLATIONS {
            return Err(too_much(format!(
                "These lists have over {MAX_VIOLATIONS} violations. Send fewer at once."
            )));
        }
        outcomes.extend(judged);
    }
    Ok(outcomes)
}

/// A list, and its format or why it has none.
type Task = (DeckList, Result<Arc<Unsaved>>);

/// Opens each format once, so that its lists are judged by one version of the catalogue.
async fn with_formats(
    app: &AppState,
    visitor: &Visitor,
    lists: Vec<(String, DeckList)>,
) -> Result<Vec<Task>> {
    let mut formats = HashMap::new();
    let mut systems = HashSet::new();
    let mut tasks = Vec::with_capacity(lists.len());
    for (format, cards) in lists {
        if !formats.contains_key(&format) {
            let opened = Unsaved::open(app, visitor, format.clone(), None).await;
            match &opened {
                Ok(unsaved) => drop(systems.insert(unsaved.judge()?.catalogue().id().clone())),
                Err(error) if error.kind == Kind::Invalid => {}
                Err(error) => return Err(error.clone()),
            }
            if systems.len() > MAX_SYSTEMS {
                return Err(too_much(format!("Send lists of at most {MAX_SYSTEMS} systems at once.")));
            }
            formats.insert(format.clone(), opened.map(Arc::new));
        }
        tasks.push((cards, formats[&format].clone()));
    }
    Ok(tasks)
}

fn judge_one((cards, format): Task) -> Result<Verdict> {
    Ok(format?.judge()?.verdict(&cards))
}

fn too_much(message: String) -> Error {
    FieldError::new("/lists", message).into()
}
