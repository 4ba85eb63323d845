//! A board as a graph and a chain: what every question starts from.

use board_core::{Board, Graph, Position, Step, TooManyMoves};
use markov_exact::{Chain, Reward};

pub(crate) struct Game<'a> {
    pub board: &'a Board,
    pub graph: Graph,
    pub chain: Chain,
    pub can_win: Vec<bool>,
}

/// What a game's length is counted in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Rolls,
    Turns,
}

impl<'a> Game<'a> {
    /// The positions that play can reach from the start.
    pub fn reachable(board: &'a Board) -> Result<Self, TooManyMoves> {
        Ok(Game::of(board, Graph::new(board)?))
    }

    /// Every square, reachable or not, and `others`. With no gaps in the numbering, each face
    /// moves most states by the same amount, which `Spread` relies on for its speed.
    pub fn everywhere(board: &'a Board, others: Vec<Position>) -> Result<Self, TooManyMoves> {
        Ok(Game::of(board, Graph::everywhere(board, others)?))
    }

    fn of(board: &'a Board, graph: Graph) -> Self {
        Game { board, chain: Chain::of_game(board, &graph), can_win: graph.can_win(), graph }
    }

    pub fn reward(&self, amount: impl Fn(Step) -> u64) -> Reward {
        Reward::of_game(self.board, &self.graph, amount)
    }

    /// Whether every roll is a turn.
    pub fn turns_are_rolls(&self) -> bool {
        self.board.rules().again.is_empty()
    }

    /// The chain of the rolls within one turn; none if every roll is a turn.
    pub fn turn_chain(&self) -> Option<Chain> {
        (!self.turns_are_rolls()).then(|| Chain::of_turn(self.board, &self.graph))
    }

    /// The reward that counts a game's length.
    pub fn length(&self, unit: Unit) -> Reward {
        match unit {
            Unit::Rolls => Reward::steps(),
            Unit::Turns => self.reward(|step| step.ends_turn.into()),
        }
    }

    /// Shows `visit` every move: its state, the state it leads to, its chance and what it does.
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(usize, usize, f64, Step)) {
        let total = self.board.die().total_weight() as f64;
        for (state, &position) in self.graph.positions().iter().enumerate() {
            for (&face, &to) in self.board.faces().iter().zip(self.graph.successors(state)) {
                visit(
                    state,
                    to as usize,
                    face.weight() as f64 / total,
                    self.board.roll(position, face),
                );
            }
        }
    }
}
