//! Shares the slots of one kind of job between users.

use std::collections::HashMap;

use crate::ids::Username;
use crate::store::jobs::DueJob;

/// `None` stands for the service itself.
type Owner = Option<Username>;

#[derive(Default)]
pub(super) struct Turns {
    shares: HashMap<Owner, Share>,
    /// How many jobs have started.
    count: u64,
}

/// The least share goes first: whoever has the fewest jobs running, and then round-robin.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Share {
    running: usize,
    last_turn: u64,
}

impl Turns {
    pub(super) fn running(&self) -> usize {
        self.shares.values().map(|share| share.running).sum()
    }

    /// Picks jobs to fill the slots, and counts them as running. Each owner's jobs are given oldest first.
    pub(super) fn pick(&mut self, mut due: Vec<DueJob>, slots: usize) -> Vec<DueJob> {
        self.shares.retain(|owner, share| share.running > 0 || due.iter().any(|job| job.owner_id == *owner));
        let mut picked = Vec::new();
        for _ in self.running()..slots {
            let share_of = |job: &DueJob| self.shares.get(&job.owner_id).copied().unwrap_or_default();
            let Some(next) = (0..due.len()).min_by_key(|index| share_of(&due[*index])) else { break };
            // One owner may not take the last free slot, so that a newcomer never waits behind a flood.
            if share_of(&due[next]).running > 1 && self.running() + 1 == slots {
                break;
            }
            let job = due.remove(next);
            self.count += 1;
            let share = self.shares.entry(job.owner_id.clone()).or_default();
            share.running += 1;
            share.last_turn = self.count;
            picked.push(job);
        }
        picked
    }

    pub(super) fn finish(&mut self, owner: &Owner) {
        if let Some(share) = self.shares.get_mut(owner) {
            share.running -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jobs(owners: &str) -> Vec<DueJob> {
        let job = |owner: char| DueJob { payload: owner.into(), owner_id: Some(Username(owner.into())) };
        owners.chars().map(job).collect()
    }

    fn owners(jobs: &[DueJob]) -> String {
        jobs.iter().map(|job| job.payload.as_str()).collect()
    }

    #[test]
    fn users_take_turns_at_one_slot_however_many_jobs_each_has() {
        let mut turns = Turns::default();
        let mut order = String::new();
        for _ in 0..6 {
            let picked = turns.pick(jobs("aaabc"), 1);
            assert!(turns.pick(jobs("aaabc"), 1).is_empty());
            turns.finish(&picked[0].owner_id);
            order += &owners(&picked);
        }
        assert_eq!(order, "abcabc");
    }

    #[test]
    fn a_flood_leaves_a_slot_for_another_user() {
        let mut turns = Turns::default();
        assert_eq!(owners(&turns.pick(jobs("aaaaaa"), 4)), "aaa");
        assert_eq!(owners(&turns.pick(jobs("aaab"), 4)), "b");
    }
}
