//! Scoring every way to add one jump to a board, from one factorisation.
//!
//! A jump from `h` to `t` redirects the moves that land on `h`: a change of rank one. With `x` the
//! rolls left and `z` the expected landings on `h`, the mean moves by
//! `z[start] (x[t] - x[h]) / (1 - z[t] + z[h])`, so one solve scores every `t`. Under a streak rule
//! this treats each landing as the end of a turn, and is a close estimate rather than exact.

use board_core::{Board, Graph, Jump, Position, Square, Watch};
use markov_exact::{Chain, FloatSolver, Reward, SolveError};

use crate::placement::Room;
use crate::{Brief, Target};

/// First squares that are solved for together.
const WIDTH: usize = 16;

/// How far a board is from the brief: by how much it misses, then how far its mean is from the middle.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Score(f64, f64);

impl Score {
    pub const WORST: Score = Score(f64::INFINITY, f64::INFINITY);

    #[inline]
    fn new(brief: &Brief, mean: f64, variance: impl FnOnce() -> f64) -> Score {
        let miss = |target: &Target, value: f64| {
            ((value - target.value).abs() - target.tolerance).max(0.0)
        };
        let spread =
            brief.stddev.as_ref().map_or(0.0, |target| miss(target, variance().max(0.0).sqrt()));
        Score(miss(&brief.mean, mean) + spread, (mean - brief.mean.value).abs())
    }

    /// The score of a whole board, by a fresh solve.
    pub fn of(brief: &Brief, board: &Board) -> Result<Score, SolveError> {
        let graph = Graph::new(board)?;
        let chain = Chain::of_game(board, &graph);
        let solver = FloatSolver::new(&chain, Watch::NONE)?;
        let mean = solver.means(&Reward::steps())?[graph.start()];
        let variances =
            brief.stddev.as_ref().map(|_| solver.variances(&Reward::steps())).transpose()?;
        let variance = || variances.map_or(0.0, |all| all[graph.start()]);
        Ok(if mean.is_finite() { Score::new(brief, mean, variance) } else { Score::WORST })
    }

    /// Whether the board may be a hit, allowing for rounding.
    pub fn may_hit(self, brief: &Brief) -> bool {
        self.0 <= 1e-14 * brief.mean.value
    }
}

/// The best jump from any of `sources` to add to `board`, other than `banned`, with its score.
pub(crate) fn best_addition(
    brief: &Brief,
    board: &Board,
    room: &Room,
    sources: &[Square],
    banned: Jump,
) -> Result<Option<(Score, Jump)>, SolveError> {
    let graph = Graph::everywhere(board, [])?;
    let chain = Chain::of_game(board, &graph);
    let solver = FloatSolver::new(&chain, Watch::NONE)?;
    let state_of = |square| graph.state(Position::on(Square(square)));
    let states: Vec<usize> = (0..board.size().0).filter_map(state_of).collect();
    let (start, left) = (graph.start(), solver.means(&Reward::steps())?);
    if left[start].is_infinite() {
        return Ok(None);
    }
    // The second moment is twice the total of the rolls left, less the mean.
    let mut left_total: Vec<[f64; 1]> =
        left.iter().map(|&x| [if x.is_finite() { x } else { 0.0 }]).collect();
    if brief.stddev.is_some() {
        solver.totals(&mut left_total)?;
    }

    let mut slot = vec![None; board.size().index() + 1];
    sources.iter().enumerate().for_each(|(nth, source)| slot[source.index()] = Some(nth));
    let mut batches = vec![vec![[0.0; WIDTH]; left.len()]; sources.len().div_ceil(WIDTH)];
    let total = board.die().total_weight() as f64;
    for (state, &position) in graph.positions().iter().enumerate() {
        for &face in board.faces() {
            if let Some(nth) =
                board.roll(position, face).landed.and_then(|landed| slot[landed.index()])
            {
                batches[nth / WIDTH][state][nth % WIDTH] += face.weight() as f64 / total;
            }
        }
    }

    let mut best = (Score::WORST, banned);
    for (mut landings, sources) in batches.into_iter().zip(sources.chunks(WIDTH)) {
        solver.totals(&mut landings)?;
        let mut landings_total = if brief.stddev.is_some() { landings.clone() } else { Vec::new() };
        if brief.stddev.is_some() {
            solver.totals(&mut landings_total)?;
        }
        // A jump that play all but never meets would be mere decoration.
        for (lane, &from) in
            sources.iter().enumerate().filter(|&(lane, _)| landings[start][lane] > 1e-4)
        {
            let (head, uses) = (states[from.index()], landings[start][lane]);
            room.targets(from).for_each(|to| {
                let tail = states[to.index()];
                let escape = 1.0 - landings[tail][lane] + landings[head][lane];
                let shift = (left[tail] - left[head]) / escape;
                let mean = left[start] + uses * shift;
                let score = Score::new(brief, mean, || {
                    let total =
                        |state: usize| left_total[state][0] + shift * landings_total[state][lane];
                    2.0 * (total(start) + uses * (total(tail) - total(head)) / escape)
                        - mean
                        - mean * mean
                });
                if score < best.0
                    && escape > 1e-9
                    && mean.is_finite()
                    && (Jump { from, to }) != banned
                {
                    best = (score, Jump { from, to });
                }
            });
        }
    }
    Ok((best.1 != banned).then_some(best))
}
