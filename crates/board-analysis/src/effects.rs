//! What each jump does to the mean length, by low-rank updates of one factorisation.
//!
//! Without a jump, the moves that took it stop on its first square instead. Moves that share both
//! their old and their new target make a change of rank one, which costs one solve (Sherman and
//! Morrison). A jump is one such change, or a few under a streak rule.

use board_core::{Board, Graph, Jump, Position, Step, TooManyMoves, Watch};
use markov_exact::{FloatSolver, Method, SolveError, expected_rolls};
use rayon::prelude::*;

use crate::game::Game;

/// Changes solved together.
const WIDTH: usize = 8;

/// Multiplications that all the effects may take: some seconds' worth.
const BUDGET: usize = 30_000_000_000;

/// The most jumps that all the moves together may take, link by link.
const MAX_LINKS: usize = 10_000_000;

/// An update that would lose more digits than this gives way to a fresh solve.
const MAX_AMPLIFICATION: f64 = 1e6;

/// Stands for a position that the graph lacks, which forces a fresh solve.
const MISSING: usize = usize::MAX;

/// One move that takes a jump, with its state and chance.
#[derive(Clone, Copy)]
struct Detour {
    jump: Jump,
    /// Where the move leads with the jump, and without it.
    ends: [usize; 2],
    from: usize,
    chance: f64,
}

/// The detours of one jump that share both ends.
type Change<'a> = &'a [Detour];

/// The positions partway through a streak that play would reach if one jump were missing.
pub(crate) fn positions_without_a_jump(board: &Board) -> Result<Vec<Position>, TooManyMoves> {
    if board.rules().streak.is_none() || board.rules().again.is_empty() {
        return Ok(Vec::new());
    }
    // A streak that wanders on from one such position may meet another jump.
    let mut stops = Vec::new();
    for _ in 0..2 {
        let graph = Graph::everywhere(board, stops)?;
        let steps = graph.steps(board).filter(|step| step.next.streak() > 0);
        let stops_of =
            |step: Step| board.jumps_taken(&step).map(move |j| step.next.moved_to(j.from));
        stops = steps.flat_map(stops_of).take(MAX_LINKS).collect();
    }
    Ok(stops)
}

/// Each jump's effect, infinite where either mean is; none if that is too much work.
pub(crate) fn effects(
    game: &Game,
    solver: &FloatSolver,
    means: &[f64],
    jumps: &[Jump],
    watch: Watch,
) -> Result<Option<Vec<f64>>, SolveError> {
    let mean = means[game.graph.start()];
    if mean.is_infinite() {
        return Ok(Some(vec![f64::INFINITY; jumps.len()]));
    }
    let Some(detours) = detours(game, means) else { return Ok(None) };
    let changes: Vec<Change> =
        detours.chunk_by(|a, b| (a.jump, a.ends) == (b.jump, b.ends)).collect();
    let of_jumps: Vec<&[Change]> = changes.chunk_by(|a, b| a[0].jump == b[0].jump).collect();
    let updating: usize = of_jumps.iter().map(|changes| changes.len().saturating_pow(3)).sum();
    let cost = changes.len() * solver.solve_cost() + updating;
    if cost > BUDGET {
        return Ok(None);
    }

    // For each change, its solution at the start and the gap it makes at each of its jump's changes.
    let siblings = of_jumps
        .iter()
        .flat_map(|&siblings| siblings.iter().map(move |&change| (change, siblings)));
    let siblings: Vec<_> = siblings.collect();
    let solve = |amounts: &mut Vec<[f64; WIDTH]>,
                 (number, batch): (usize, &[(Change, &[Change])])| {
        watch.report("weighing jumps", (number * WIDTH) as u64, changes.len() as u64)?;
        amounts.clear();
        amounts.resize(means.len(), [0.0; WIDTH]);
        for (lane, (change, _)) in batch.iter().enumerate() {
            change.iter().for_each(|detour| amounts[detour.from][lane] += detour.chance);
        }
        solver.totals(amounts)?;
        let response = |(lane, (_, siblings)): (usize, &(_, &[Change]))| {
            Response::of(|state| amounts[state][lane], game.graph.start(), siblings)
        };
        Ok(batch.iter().enumerate().map(response).collect::<Vec<_>>())
    };
    let responses: Result<Vec<_>, SolveError> = if cost > 50_000_000 {
        siblings.par_chunks(WIDTH).enumerate().map_init(Vec::new, solve).collect()
    } else {
        let mut amounts = Vec::new();
        siblings.chunks(WIDTH).enumerate().map(|batch| solve(&mut amounts, batch)).collect()
    };
    let mut responses = responses?.into_iter().flatten();

    let (mut effects, mut budget) = (vec![0.0; jumps.len()], BUDGET);
    for changes in of_jumps {
        let jump = changes[0][0].jump;
        let own = responses.by_ref().take(changes.len()).collect();
        let base = Response { at_start: 0.0, ..Response::of(|state| means[state], 0, changes) };
        let effect = match updated(base, own) {
            Some(shift) => -shift,
            None => {
                let Some(left) = budget.checked_sub(200 * solver.solve_cost()) else {
                    return Ok(None);
                };
                budget = left;
                let without =
                    game.board.edit().remove(jump.from).build().expect("fewer jumps are valid too");
                mean - expected_rolls(&without, Method::Float, watch)?.expected_rolls.to_f64()
            }
        };
        effects[jumps.binary_search(&jump).expect("moves take the board's jumps")] = effect + 0.0;
    }
    Ok(Some(effects))
}

/// Every move that takes a jump, from a state that is sure to finish, grouped by its change.
fn detours(game: &Game, means: &[f64]) -> Option<Vec<Detour>> {
    let mut detours = Vec::new();
    game.for_each_move(|from, to, chance, step| {
        if step.climb + step.slide > 0 && means[from].is_finite() {
            let room = MAX_LINKS - detours.len();
            detours.extend(game.board.jumps_taken(&step).take(room).map(|jump| {
                let stop = game.graph.state(step.next.moved_to(jump.from)).unwrap_or(MISSING);
                Detour { jump, ends: [to, stop], from, chance }
            }));
        }
    });
    detours.sort_unstable_by_key(|detour| (detour.jump, detour.ends, detour.from));
    (detours.len() < MAX_LINKS).then_some(detours)
}

/// The few entries of a solution that an update needs.
struct Response {
    at_start: f64,
    /// For each of a jump's changes, the value at its new target less that at its old.
    gaps: Vec<f64>,
    /// The largest of those values, which sets the rounding error of the gaps.
    size: f64,
}

impl Response {
    fn of(value: impl Fn(usize) -> f64, start: usize, changes: &[Change]) -> Response {
        let value = |state: usize| if state == MISSING { f64::NAN } else { value(state) };
        let ends = || changes.iter().map(|change| change[0].ends.map(value));
        let size = ends().flatten().fold(1.0, f64::max);
        Response {
            at_start: value(start),
            gaps: ends().map(|[old, new]| new - old).collect(),
            size,
        }
    }
}

/// Applies the changes one by one to the means, and returns how far the start's moved; none if
/// that cannot be trusted, as when the game would no longer be sure to end.
fn updated(mut means: Response, mut changes: Vec<Response>) -> Option<f64> {
    while let Some(change) = changes.pop() {
        let nth = changes.len();
        let escape = 1.0 - change.gaps[nth];
        if escape.is_nan() || change.size > MAX_AMPLIFICATION * escape {
            return None;
        }
        for other in changes.iter_mut().chain([&mut means]) {
            let factor = other.gaps[nth] / escape;
            other.at_start += factor * change.at_start;
            other.gaps.iter_mut().zip(&change.gaps).for_each(|(gap, more)| *gap += factor * more);
        }
    }
    Some(means.at_start).filter(|shift| shift.is_finite())
}
