//! The chance of finishing on one given roll.

use board_core::{Cancelled, Watch};
use markov_exact::BigRational;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Pow, Zero};

use crate::AnalysisError;
use crate::distribution::WALK_BUDGET;
use crate::game::Game;
use crate::walk::Walk;

/// The word operations that [`exactly`] takes.
pub(crate) fn exact_cost(game: &Game, roll: u64) -> f64 {
    let words = roll as f64 * (game.board.die().total_weight() as f64).log2() / 128.0;
    roll as f64 * game.graph.moves().len() as f64 * (2.0 * words + 30.0)
}

/// Counts the weighted sequences of rolls that win on the last.
pub(crate) fn exactly(game: &Game, roll: u64, watch: Watch) -> Result<BigRational, Cancelled> {
    let finish = game.graph.finish();
    let mut ways = vec![BigUint::zero(); finish + 1];
    ways[game.graph.start()].set_one();
    for made in 0..roll {
        watch.report("counting routes", made, roll)?;
        let mut next = vec![BigUint::zero(); finish + 1];
        for (state, ways) in ways.iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
            for (face, &to) in game.board.faces().iter().zip(game.graph.successors(state)) {
                match face.weight() {
                    1 => next[to as usize] += ways,
                    weight => next[to as usize] += ways * weight,
                }
            }
        }
        ways = next;
    }

    // Only factors of the die's total can cancel, and a gcd with that small number is quick.
    let total = BigUint::from(game.board.die().total_weight());
    let (mut above, mut below, mut powers) = (ways.swap_remove(finish), BigUint::one(), roll);
    if above.is_zero() {
        return Ok(BigRational::zero());
    }
    while powers > 0 {
        let common = (&above % &total).gcd(&total);
        if common.is_one() {
            break;
        }
        (above, below, powers) = (above / &common, below * (&total / &common), powers - 1);
    }
    Ok(BigRational::new_raw(above.into(), (below * Pow::pow(total, powers)).into()))
}

/// Follows `walk` to the roll, or to its geometric tail.
pub(crate) fn approximately(mut walk: Walk, roll: u64, watch: Watch) -> Result<f64, AnalysisError> {
    let mut chance = 0.0;
    while walk.steps < roll {
        if let Some(hazard) = walk.hazard {
            let waits = (roll - walk.steps - 1) as f64;
            let lasts = if waits == 0.0 { 1.0 } else { (waits * (-hazard).ln_1p()).exp() };
            return Ok(walk.alive * lasts * hazard);
        }
        if walk.alive == 0.0 {
            return Ok(0.0);
        }
        if walk.work > WALK_BUDGET {
            return Err(AnalysisError::TooLongToFollow);
        }
        watch.report("following games", walk.steps, roll)?;
        chance = walk.step()?;
    }
    Ok(chance)
}
