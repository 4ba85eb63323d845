//! Odds from following the players: each on a course of its own, or the whole table on one.

use board_core::{Board, Square, TableGraph, Watch};
use markov_exact::Game;
use snl_base::threads;

use super::{Odds, check_seats};
use crate::AnalysisError;
use crate::distribution::{Course, Seating, Stepper, TableStepper, Unit, Wanted, race};

/// Whether the table must be followed as a whole.
pub(super) fn is_one_course(board: &Board, at: &[Square]) -> bool {
    at.len() > 1 && !board.shortcuts().players_are_apart
}

impl Odds {
    /// As [`of_tables`](Self::of_tables), within a `budget` of multiplications.
    pub(crate) fn within(
        budget: u64,
        game: &Game,
        tables: &[&[Square]],
        watch: Watch,
    ) -> Result<Vec<Odds>, AnalysisError> {
        let board = game.board();
        tables.iter().try_for_each(|at| check_seats(board, at))?;
        if tables.iter().all(|at| is_one_course(board, at)) {
            return tables.iter().map(|at| Odds::together(budget, board, at, watch)).collect();
        }
        let (squares, states) = starts(game, tables)?;
        let stepper = Stepper::new(game, Unit::Turns, &states, watch)?;
        let mut courses: Vec<Course> =
            states.iter().map(|&state| Course::from(&stepper, state)).collect();
        let wanted = Wanted { list: true, totals: true, budget: budget / courses.len() as u64 };
        let sure_to_end = game.sure_to_end();
        let odds = |at: &&[Square]| {
            let seats: Vec<usize> =
                at.iter().map(|square| squares.partition_point(|other| other < square)).collect();
            let sure = seats.iter().filter(|&&course| sure_to_end[states[course]]).count();
            // A course does not follow a trapped piece, whose rolls count while another plays on.
            let lacks_rolls = sure > 0 && sure < seats.len() && !board.shortcuts().rolls_are_turns;
            if is_one_course(board, at) || lacks_rolls && TableGraph::size(board, at).is_ok() {
                return Odds::together(budget, board, at, watch);
            }
            let followed = race(&mut courses, &Seating::Apart(seats), wanted, watch)?;
            let odds = Odds::new(at, followed, sure > 0)?;
            Ok(Odds { expected_rolls: odds.expected_rolls.filter(|_| !lacks_rolls), ..odds })
        };
        tables.iter().map(odds).collect()
    }

    pub(super) fn together(
        budget: u64,
        board: &Board,
        at: &[Square],
        watch: Watch,
    ) -> Result<Odds, AnalysisError> {
        let graph = TableGraph::new(board, at, false, watch)?;
        let stepper = TableStepper::new(board, &graph, at.len(), watch)?;
        drop(graph);
        let wanted = Wanted { list: true, totals: true, budget };
        let follow = || {
            let mut courses = [Course::from(&stepper, stepper.start())];
            race(&mut courses, &Seating::Together(at.len()), wanted, watch)
        };
        let followed = threads::in_pool(stepper.uses_threads(), follow)?;
        Odds::new(at, followed, !stepper.may_stall())
    }
}

/// The squares on which some piece begins, in order, and their states.
fn starts(game: &Game, tables: &[&[Square]]) -> Result<(Vec<Square>, Vec<usize>), AnalysisError> {
    let (mut squares, size) = (tables.concat(), game.board().size());
    squares.sort_unstable();
    squares.dedup();
    let state =
        |&square: &Square| game.state_on(square).ok_or(AnalysisError::OffBoard { square, size });
    let states = squares.iter().map(state).collect::<Result<_, _>>()?;
    Ok((squares, states))
}
