//! What one player's turn does to the chance of a whole table being in each position.
//!
//! `cells.rs` says where each chance is kept, `census.rs` sorts the moves, and `turn.rs` applies them.

mod cells;
mod census;
mod turn;

use board_core::{Board, TableGraph, Watch};
use markov_exact::{Chain, FloatSolver, Reward, SolveError};
use snl_base::check_memory;

use super::motion::{Flow, Mass, Motion, OVERHEAD, Outlook, through};
use super::within_turn::WithinTurn;
use cells::Cells;
use census::{Census, Rest};
use turn::Turn;

/// Up to this many positions, solving for the mean turns left is quick, and lets long games leap.
const FEW_POSITIONS: usize = 1_500;

/// The motion of a table.
pub(crate) struct TableStepper {
    within_turn: Option<WithinTurn>,
    turn: Turn,
    rest: Rest,
    /// The multiplications of a step, but for those within the turn.
    work: u64,
    start: usize,
    may_stall: bool,
    outlook: Outlook,
}

impl TableStepper {
    pub fn new(
        board: &Board,
        graph: &TableGraph,
        players: usize,
        watch: Watch,
    ) -> Result<Self, SolveError> {
        let (cells, is_live) = (Cells::of(graph), live_states(graph));
        check_memory((32 * cells.count() + 8 * graph.space().moves().len()) as f64)?;
        let Census { turn, rest, links } = Census::of(board, graph, &cells, &is_live, watch)?;
        let within_turn = (!links.is_empty())
            .then(|| WithinTurn::new(cells.count(), &links, board.die().total_weight(), watch))
            .transpose()?;
        let mut left = (Vec::new(), 0.0);
        if graph.finish() <= FEW_POSITIONS {
            let (means, accuracy) = turns_left(board, graph, &is_live, watch)?;
            left = (cells.arrange(&means), accuracy);
        }
        Ok(TableStepper {
            within_turn,
            work: OVERHEAD + turn.cost() + 4 * (rest.wins.len() + rest.trappings.len()) as u64,
            turn,
            rest,
            start: cells.of_state(graph.start()),
            may_stall: is_live[..graph.finish()].contains(&false),
            outlook: Outlook::new(cells.arrange(&is_live), left, players)?,
        })
    }

    /// Where a course begins.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Whether some game is never won.
    pub fn may_stall(&self) -> bool {
        self.may_stall
    }

    /// Whether its steps are shared among threads.
    pub fn uses_threads(&self) -> bool {
        self.outlook.is_live.len() >= turn::WORTH_THREADS
    }
}

/// For each state and the finish, whether the game goes on and somebody can still win it.
fn live_states(graph: &TableGraph) -> Vec<bool> {
    let mut is_live = graph.space().can_end();
    is_live[graph.finish()] = false;
    is_live
}

/// The mean turns from each state until the game is won or stalls, and their relative error.
fn turns_left(
    board: &Board,
    graph: &TableGraph,
    is_live: &[bool],
    watch: Watch,
) -> Result<(Vec<f64>, f64), SolveError> {
    let turns = |state: usize| {
        graph.moves(state).zip(graph.space().successors(state)).map(move |(played, &to)| {
            u64::from(is_live[state] && (played.ends_turn || !is_live[to as usize]))
        })
    };
    let turns: Vec<u64> = (0..graph.finish()).flat_map(turns).collect();
    let solver = FloatSolver::new(&Chain::of_space(graph.space(), &board.weights(), 1), watch)?;
    Ok((solver.means(&Reward::whole(turns.into_iter()))?, solver.accuracy()))
}

impl Motion for TableStepper {
    fn advance(&self, mass: &mut Mass) -> Result<(Flow, u64), SolveError> {
        let mut work = self.work;
        if let Some(within_turn) = &self.within_turn {
            work += mass.play_out(within_turn)?;
        }
        let [won, trapped, rolls] = [&self.rest.wins, &self.rest.trappings, &self.rest.rolls]
            .map(|shares| through(shares, &mass.chances));
        let flow = self.turn.apply(&mass.chances, &mut mass.spare);
        mass.turn_over(0..mass.chances.len());
        Ok(([flow, Flow { won, trapped, rolls, going: 0.0 }].into_iter().sum(), work))
    }

    fn outlook(&self) -> &Outlook {
        &self.outlook
    }
}
