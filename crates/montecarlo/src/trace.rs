//! One game, told roll by roll.

use board_core::{Board, Jump, Luck, Penalty, Position, Seed, Square};
use rand::RngExt;
use serde::Serialize;

use crate::dice::generator;
use crate::{MAX_TRACE_ROLLS, SimulationError, graph_without_traps};

/// One roll of a traced game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TracedRoll {
    /// The turn, counted from 1.
    pub turn: u64,
    /// The face rolled.
    pub roll: u32,
    /// Where the piece stood.
    pub from: Square,
    /// Where the roll landed before any jump, if it landed.
    pub landed: Option<Square>,
    /// The snakes and ladders taken, in order.
    pub jumps: Vec<Jump>,
    /// The penalty, if the roll completed a streak.
    pub penalty: Option<Penalty>,
    /// Where the piece stands afterwards.
    pub square: Square,
    /// How the roll is judged.
    pub luck: Luck,
}

/// The rolls of one seeded game, of which there may be up to [`MAX_TRACE_ROLLS`].
///
/// ```
/// use montecarlo::{Board, Seed, trace};
///
/// let board = Board::builder(30).ladder(3, 22).build()?;
/// assert_eq!(trace(&board, Seed(7))?.last().unwrap().square, board.size());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn trace(board: &Board, seed: Seed) -> Result<Vec<TracedRoll>, SimulationError> {
    graph_without_traps(board)?;
    let (mut generator, mut rolls, mut lines) = (generator(seed, 0), Vec::new(), 0);
    let (mut position, mut turn) = (Position::on(board.start()), 1);
    while position.square() != board.size() {
        let (drawn, mut passed) = (generator.random_range(0..board.die().total_weight()), 0);
        let face = board.faces().iter().find(|face| {
            passed += face.weight();
            drawn < passed
        });
        let &face = face.expect("the weights add up to their total");
        let step = board.roll(position, face);
        let jumps: Vec<Jump> = board.jumps_taken(&step).collect();
        lines += jumps.len().max(1);
        if lines > MAX_TRACE_ROLLS {
            return Err(SimulationError::TooLongToTell);
        }
        rolls.push(TracedRoll {
            turn,
            roll: face.value(),
            from: position.square(),
            landed: step.landed,
            jumps,
            penalty: step.penalty,
            square: step.next.square(),
            luck: step.luck,
        });
        (position, turn) = (step.next, turn + u64::from(step.ends_turn));
    }
    Ok(rolls)
}
