//! What single decisions cost, asked for one at a time as the service does.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::engine::Seeded;
use quarterdeck_games::referee::GameSetup;
use serde_json::value::RawValue;

use crate::Fallible;

/// Prints each seat's CPU time for the decisions in which it had two choices or more.
pub fn print(setup: &Arc<dyn GameSetup>, bots: &[Bot], seed: u64, games: u64) -> Fallible<()> {
    let mut times = vec![Vec::<Duration>::new(); bots.len()];
    for game in 0..games {
        let chance = &mut Seeded::stream(seed, game);
        let mut state = Arc::clone(setup).start(chance)?.state;
        while let Some(seat) = state.to_act().first() {
            let started = ThreadTime::try_now()?;
            let action = state.bot_action(bots[seat], seat, chance)?.ok_or("a seat to act has no choice")?;
            let spent = started.try_elapsed()?;
            if serde_json::from_str::<Vec<&RawValue>>(state.actions(seat)?.get())?.len() > 1 {
                times[seat.index()].push(spent);
            }
            state = state.play(seat, &action, chance)?.state;
        }
    }
    for (bot, mut times) in bots.iter().zip(times) {
        times.sort();
        let Some(longest) = times.last() else { continue };
        let count = times.len();
        let mean = times.iter().sum::<Duration>() / times.len() as u32;
        let slow = times[count * 95 / 100];
        println!(
            "  {bot}, over {count} decisions: mean {mean:.1?}, 95th percentile {slow:.1?}, longest {longest:.1?}"
        );
    }
    Ok(())
}
