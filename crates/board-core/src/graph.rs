//! Every position of a game, numbered, with where each face leads.

use snl_base::{
    ExploreError, OutOfMemory, Outcome, Process, StateSpace, Watch, grouped, reached_from,
};
use thiserror::Error;

use crate::limits::{MAX_MOVES, MAX_STREAK_POSITIONS};
use crate::{Board, Jump, Position, Square, Step};

/// The game has too many positions and faces to tabulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TooManyMoves {
    #[error(
        "the game is past the limit of {} moves (positions times faces) or of {} positions within \
         a streak; use a smaller board, die or streak",
        grouped(MAX_MOVES as u64),
        grouped(MAX_STREAK_POSITIONS as u64)
    )]
    ForTheLimit,
    #[error(transparent)]
    ForMemory(#[from] OutOfMemory),
}

/// One piece on a board, as a process to explore.
struct LonePiece<'a> {
    board: &'a Board,
    /// Whether to take in the positions that play would reach if one jump were missing.
    without_a_jump: bool,
    /// Whether a `hold` square always lets it go.
    has_company: bool,
}

impl Process for LonePiece<'_> {
    type State = Position;

    fn slots(&self) -> usize {
        self.board.size().index()
    }

    fn width(&self) -> usize {
        self.board.faces().len()
    }

    fn limits(&self) -> [usize; 2] {
        [MAX_MOVES / self.width(), MAX_STREAK_POSITIONS]
    }

    #[inline(always)]
    fn outcomes(&self, from: Position) -> impl DoubleEndedIterator<Item = Outcome<Position>> {
        self.board.faces().iter().map(
            #[inline(always)]
            move |&face| match if self.has_company {
                self.board.roll_freely(from, face)
            } else {
                self.board.roll(from, face)
            } {
                Step { won: true, .. } => Outcome::End(0),
                Step { next, .. } => Outcome::To(next),
            },
        )
    }

    #[inline]
    fn companions(&self, from: Position, mut want: impl FnMut(Position) -> bool) {
        if self.without_a_jump {
            for &face in self.board.faces() {
                let mut jumps = self.board.jumps_taken(&self.board.roll(from, face));
                let stop = |jump: Jump| self.board.roll_stopping_on(from, face, jump.from);
                jumps.all(|jump| !stop(jump).is_plain() && want(stop(jump)));
            }
        }
    }

    fn sort(&self, positions: &mut [Position]) {
        positions.sort_unstable_by_key(|position| position.order_of_play());
    }
}

/// The positions that play can reach, as states numbered up the board. The finish comes last.
///
/// ```
/// use board_core::{Board, Die, Graph};
///
/// let board = Board::builder(3).die(Die::fair(2)?).snake(2, 0).build()?;
/// let graph = Graph::new(&board)?;
/// assert_eq!(graph.positions().len(), 2, "no piece rests on the snake's head");
/// assert_eq!(graph.successors(1), [0, graph.finish() as u32]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    space: StateSpace<Position>,
    start: usize,
}

impl Graph {
    /// The positions that can be reached from the start.
    pub fn new(board: &Board) -> Result<Self, TooManyMoves> {
        Graph::explore(
            LonePiece { board, without_a_jump: false, has_company: false },
            board.start().0..board.start().0 + 1,
        )
    }

    /// The positions that can be reached from any square, with all the jumps or with one missing.
    pub fn everywhere(board: &Board) -> Result<Self, TooManyMoves> {
        Graph::explore(
            LonePiece {
                board,
                without_a_jump: !board.shortcuts().square_is_all,
                has_company: false,
            },
            0..board.size().0,
        )
    }

    /// The [`traps`](Self::traps) of a piece that is always freed from a `hold` square.
    pub fn traps_in_company(board: &Board) -> Result<Vec<Square>, TooManyMoves> {
        let start = board.start().0;
        Ok(Graph::explore(
            LonePiece { board, without_a_jump: false, has_company: true },
            start..start + 1,
        )?
        .traps())
    }

    fn explore(piece: LonePiece, squares: std::ops::Range<u32>) -> Result<Self, TooManyMoves> {
        let roots = squares.map(|square| Position::on(Square(square)));
        let space =
            StateSpace::explore(&piece, roots, Watch::NONE).map_err(|error| match error {
                ExploreError::OutOfMemory(error) => error.into(),
                _ => TooManyMoves::ForTheLimit,
            })?;
        let start = space.number(Position::on(piece.board.start())).expect("the start is a root");
        Ok(Graph { space, start })
    }

    /// The numbered positions, from which a chain is made.
    pub fn space(&self) -> &StateSpace<Position> {
        &self.space
    }

    /// The position of each state but the finish.
    #[inline]
    pub fn positions(&self) -> &[Position] {
        self.space.states()
    }

    /// The state of a position, if the graph has it.
    #[inline]
    pub fn state(&self, position: Position) -> Option<usize> {
        self.space.number(position)
    }

    /// The state in which a game begins.
    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    /// The state of a game that has been won.
    #[inline]
    pub fn finish(&self) -> usize {
        self.positions().len()
    }

    /// The state that each face leads to, in the order of [`Board::faces`]; none from the finish.
    #[inline]
    pub fn successors(&self, state: usize) -> &[u32] {
        self.space.successors(state)
    }

    /// The [`successors`](Self::successors) of every state, end to end.
    #[inline]
    pub fn moves(&self) -> &[u32] {
        self.space.moves()
    }

    /// What each of the [`moves`](Self::moves) does on the board that the graph was made from.
    #[inline]
    pub fn steps<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = Step> + 'a {
        let rolls = move |&from| board.faces().iter().map(move |&face| board.roll(from, face));
        self.positions().iter().flat_map(rolls)
    }

    /// For each state and the finish, whether a win is still possible.
    pub fn can_win(&self) -> Vec<bool> {
        self.space.can_end()
    }

    /// For each state and the finish, whether play can reach it from the start.
    pub fn reached(&self) -> Vec<bool> {
        reached_from(self.finish() + 1, &[self.start], |state| self.successors(state))
    }

    /// The squares that play can reach and from which no win is possible, in ascending order.
    pub fn traps(&self) -> Vec<Square> {
        let can_win = self.can_win();
        if can_win.iter().all(|&can_win| can_win) {
            return Vec::new();
        }
        let reached = self.reached();
        let states = || {
            (0..self.finish()).filter(|&s| reached[s]).map(|s| (self.positions()[s], can_win[s]))
        };
        // A square that dooms a piece only at some point within a turn is not itself a trap.
        let mut hopeful =
            vec![false; states().map(|(p, _)| p.square().index() + 1).max().unwrap_or(0)];
        states().for_each(|(position, can_win)| hopeful[position.square().index()] |= can_win);
        let is_trapped = |&(position, can_win): &(Position, bool)| {
            !can_win && (position.is_plain() || !hopeful[position.square().index()])
        };
        let mut traps: Vec<Square> = states().filter(is_trapped).map(|(p, _)| p.square()).collect();
        traps.sort_unstable();
        traps.dedup();
        traps
    }
}
