//! A Snakes and Ladders board as a source of chains. Nothing else in this crate knows of boards.

use board_core::{Board, Face, Graph, Step, Watch};
use serde::Serialize;

use crate::{Chain, FloatSolver, Quantity, Reward, SolveError, Solver, ratio};

/// The arithmetic in which a game is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Exact and fast: elimination modulo a prime, then p-adic lifting.
    #[default]
    Lifting,
    /// Exact and slow: elimination over fractions, as a reference.
    Rational,
    /// Approximate, for any size.
    Float,
}

/// How long a game is, and whether it ends.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Expectation {
    /// The mean number of rolls; infinite if the game may never end.
    pub expected_rolls: Quantity,
    /// The chance that the game ends.
    pub win_probability: Quantity,
}

/// The expected length of a game on `board`.
///
/// ```
/// use markov_exact::board_core::Die;
/// use markov_exact::{Board, Method, Watch, expected_rolls, ratio};
///
/// // With a coin numbered 1 and 2, from either square one face wins and the other does not.
/// let board = Board::builder(2).die(Die::fair(2)?).build()?;
/// assert_eq!(expected_rolls(&board, Method::Lifting, Watch::NONE)?.expected_rolls, ratio(2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn expected_rolls(
    board: &Board,
    method: Method,
    watch: Watch,
) -> Result<Expectation, SolveError> {
    let graph = Graph::new(board)?;
    let (start, finish, can_win) = (graph.start(), graph.finish(), graph.can_win());
    let certainty = |chance: bool| match method {
        Method::Float => Quantity::Float(u8::from(chance).into()),
        _ => Quantity::Exact(ratio(chance.into(), 1)),
    };
    if !can_win[start] {
        return Ok(Expectation {
            expected_rolls: Quantity::Infinite,
            win_probability: certainty(false),
        });
    }
    let always_ends = can_win.iter().all(|&can_win| can_win);
    let chain = Chain::of_game(board, &graph);
    drop(graph);

    let answer = if method == Method::Float {
        let solver = FloatSolver::new(&chain, watch)?;
        let all =
            if always_ends { solver.means(&Reward::steps()) } else { solver.absorptions(finish) };
        Quantity::from(all?[start])
    } else {
        let factor = if method == Method::Rational { Solver::rational } else { Solver::new };
        let solver = factor(&chain, watch)?;
        if always_ends {
            solver.mean(&Reward::steps(), start)
        } else {
            solver.absorption(start, finish)
        }?
    };
    Ok(match always_ends {
        true => Expectation { expected_rolls: answer, win_probability: certainty(true) },
        false => Expectation { expected_rolls: Quantity::Infinite, win_probability: answer },
    })
}

impl Chain {
    /// The chain whose states are those of `graph`, which was made from `board`, and whose steps
    /// are rolls.
    pub fn of_game(board: &Board, graph: &Graph) -> Chain {
        Chain::with_shared_weights(graph.moves().to_vec(), weights(board.faces()).collect())
    }

    /// Like [`of_game`](Self::of_game), but its last state also absorbs every roll that ends a turn.
    pub fn of_turn(board: &Board, graph: &Graph) -> Chain {
        let (again, last): (Vec<Face>, _) = board.faces().iter().partition(|f| f.rolls_again());
        // The faces that always end the turn make one transition.
        let ending = last.iter().map(|face| face.weight()).reduce(|a, b| a + b);
        let mut moves = Vec::new();
        for &position in graph.positions() {
            let steps = again.iter().map(|&face| board.roll(position, face));
            let goes_on = steps.map(|step| graph.state(step.next).filter(|_| !step.ends_turn));
            let targets = goes_on.chain(ending.map(|_| None));
            moves.extend(targets.map(|state| state.unwrap_or(graph.finish()) as u32));
        }
        Chain::with_shared_weights(moves, weights(&again).chain(ending).collect())
    }
}

impl Reward {
    /// What each roll adds to a statistic, for [`Chain::of_game`].
    pub fn of_game(board: &Board, graph: &Graph, amount: impl Fn(Step) -> u64) -> Reward {
        Reward::whole(graph.steps(board).map(amount))
    }
}

fn weights(faces: &[Face]) -> impl Iterator<Item = u64> {
    faces.iter().map(|face| face.weight())
}
