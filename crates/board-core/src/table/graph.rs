//! Every position that a table of pieces can reach, numbered, with where each face leads.

use snl_base::{Cancelled, ExploreError, OutOfMemory, Process, StateSpace, Watch, grouped};
use thiserror::Error;

use super::positions::{LoneMove, Positions, TableMove, TablePosition, TableShape};
use crate::limits::{MAX_TABLE_MOVES, MAX_TABLE_POSITIONS};
use crate::{Board, Piece, Square};

/// Why a table's positions could not be numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TableError {
    #[error(
        "a table of {0} is past the limit of {positions} positions, or of {moves} moves, for players who meet",
        positions = grouped(MAX_TABLE_POSITIONS as u64),
        moves = grouped(MAX_TABLE_MOVES as u64)
    )]
    TooLarge(usize),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl TableError {
    pub(super) fn of(error: ExploreError, players: usize) -> TableError {
        match error {
            ExploreError::TooMany => TableError::TooLarge(players),
            ExploreError::OutOfMemory(error) => error.into(),
            ExploreError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

/// The positions that a table can reach. The ends follow them: the mover's win, or with seats, a
/// win for each seat.
pub struct TableGraph {
    positions: Positions,
    space: StateSpace<TablePosition>,
    starts: Vec<usize>,
}

impl TableGraph {
    /// For players who stand `at` these squares, the first being about to move. A table that is
    /// past the limit is refused before any of it is explored.
    pub fn new(
        board: &Board,
        at: &[Square],
        with_seats: bool,
        watch: Watch,
    ) -> Result<TableGraph, TableError> {
        TableGraph::explore(Positions::new(board, at, with_seats)?, at, 1, watch)
    }

    /// With seats, and with a start for each seat that the first of the players may have.
    pub fn from_every_seat(
        board: &Board,
        at: &[Square],
        watch: Watch,
    ) -> Result<TableGraph, TableError> {
        TableGraph::explore(Positions::new(board, at, true)?, at, at.len(), watch)
    }

    fn explore(
        positions: Positions,
        at: &[Square],
        seats: usize,
        watch: Watch,
    ) -> Result<TableGraph, TableError> {
        let openings = || (0..seats).map(|seat| positions.opening(at, seat));
        let space = StateSpace::explore(&positions, openings(), watch)
            .map_err(|error| TableError::of(error, at.len()))?;
        let starts =
            openings().map(|root| space.number(root).expect("a root is reached")).collect();
        Ok(TableGraph { positions, space, starts })
    }

    /// How many positions the limit would count for such a table, if it is within that.
    pub fn size(board: &Board, at: &[Square]) -> Result<usize, TableError> {
        Ok(Positions::new(board, at, false)?.slots())
    }

    /// The numbered positions, from which a chain is made.
    pub fn space(&self) -> &StateSpace<TablePosition> {
        &self.space
    }

    /// The state in which the game begins.
    pub fn start(&self) -> usize {
        self.starts[0]
    }

    /// That state, or one for each seat of a graph [from every seat](Self::from_every_seat).
    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// The state of the first end.
    pub fn finish(&self) -> usize {
        self.space.states().len()
    }

    /// The mover's seat, or 0 without seats, and the pieces in the order of play from there.
    pub fn pieces(&self, state: usize) -> (usize, impl Iterator<Item = Piece> + use<>) {
        let (seat, pieces) = self.positions.pieces(self.space.states()[state]);
        (seat, pieces.into_iter())
    }

    /// What each face does from a state.
    #[inline]
    pub fn moves(&self, state: usize) -> impl Iterator<Item = TableMove> {
        self.positions.moves(self.space.states()[state]).map(|(played, _)| played)
    }

    /// How a position's [index](TablePosition::index) is made up.
    pub fn shape(&self) -> TableShape {
        self.positions.shape
    }

    /// What each face does to a `mover` of the [`shape`](Self::shape) that meets nobody.
    #[inline]
    pub fn lone_moves(&self, mover: usize) -> &[LoneMove] {
        self.positions.lone_moves(mover)
    }
}
