//! Playing one batch of games to its end, burst by burst.

use crate::counter::{Counter, totals};
use crate::kernel::{Kernel, LANES, STEPS, TURN_CLIMB, TURN_ROLLS, TURN_SLIDE, Throws};
use crate::longest::LongestTurn;
use crate::statistics::{Keep, Tally};
use crate::{MAX_TURN_ROLLS, SimulationError};

/// Plays `games` games with the throws that `throw` provides, which may also stop the batch.
/// Fails with `Overflow` if a game outgrows the kernel's counters.
pub(crate) fn play_batch<C: Counter>(
    kernel: &Kernel<C>,
    games: usize,
    keep: Keep,
    longest: &mut LongestTurn,
    mut throw: impl FnMut(&mut Throws, u64) -> Result<(), SimulationError>,
) -> Result<Tally, SimulationError> {
    let mut tally = Tally::default();
    let mut lanes = kernel.lanes(games);
    let mut throws = [[0; LANES]; STEPS];
    longest.begin_batch();
    while tally.games < games as u64 {
        let under_way: u64 = lanes.counters.iter().map(|counters| counters.0[0].get()).sum();
        throw(&mut throws, tally.counters[0].sum as u64 + under_way)?;
        let states = lanes.pieces.states;
        let records = [tally.turn_climb, tally.turn_slide, longest.harmless_rolls() as u64];
        let burst = kernel.play(&mut lanes, &throws, records);
        if !lanes.has_headroom() {
            return Err(SimulationError::Overflow);
        }

        let results = lanes.results(&burst);
        tally.games += results.len() as u64;
        for (own, more) in tally.counters.iter_mut().zip(totals(results, burst.maxima)) {
            own.merge(more);
        }
        if let Some(last) = keep.lengths_up_to {
            results
                .iter()
                .for_each(|result| tally.histogram.add(last.min(result.0[0].get() as usize), 1));
        }
        if keep.samples {
            tally
                .samples
                .extend(results.iter().map(|result| std::array::from_fn(|n| result.0[n].get())));
        }
        tally.turn_climb = tally.turn_climb.max(burst.maxima.0[TURN_CLIMB].get());
        tally.turn_slide = tally.turn_slide.max(burst.maxima.0[TURN_SLIDE].get());

        match burst.maxima.0[TURN_ROLLS].get() as usize {
            rolls if rolls > MAX_TURN_ROLLS => return Err(SimulationError::EndlessTurn),
            rolls if rolls > longest.harmless_rolls() => {
                longest.replay(states, &throws, burst.played)
            }
            _ => longest.skip(&throws, lanes.counters.map(|c| c.0[TURN_ROLLS].get() as usize)),
        }
    }
    tally.longest_turn.clone_from(&longest.record);
    Ok(tally)
}
