//! Tests of repair, stats and diffs.

mod brute_force;
mod built_in;
mod diffs;
mod repairs;
mod scale;
mod statistics;

use super::{Repair, diff, repair};
use crate::catalogue::CardId;
use crate::deck::{DeckList, Judge};

fn size(list: &DeckList) -> u32 {
    list.entries().iter().map(|entry| entry.count.get()).sum()
}

fn changes(repair: &Repair) -> u32 {
    size(&repair.add) + size(&repair.remove)
}

/// Repairs a list, and checks that the parts of the answer agree.
#[track_caller]
fn checked_repair(judge: &Judge, list: &DeckList) -> Repair {
    checked_repair_keeping(judge, list, &[])
}

#[track_caller]
fn checked_repair_keeping(judge: &Judge, list: &DeckList, keep: &[CardId]) -> Repair {
    let repair = repair(judge, list, keep);
    assert!(repair.remove.entries().iter().all(|entry| !keep.contains(&entry.card)));
    assert_eq!(repair.verdict, judge.verdict(&repair.cards));
    let difference = diff(judge.catalogue(), list, &repair.cards);
    assert_eq!((&difference.add, &difference.remove), (&repair.add, &repair.remove));
    assert!(repair.verdict.legal || (!repair.minimal && repair.cards == *list));
    repair
}
