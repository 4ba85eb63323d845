//! Each seat's chance of winning.

mod computed;
mod simulated;

use board_core::limits::MAX_PLAYERS;
use board_core::{Board, Square, TableGraph, Watch};
use markov_exact::{Chain, Game, Quantity, Solve, Solver};
use serde::{Deserialize, Serialize};

use crate::distribution::{BUDGET, Totals};
use crate::{AnalysisError, Count, Distribution};
use computed::is_one_course;

/// The work that odds may take when they are asked for by themselves, and that if the players meet.
const PATIENT: u64 = 10 * BUDGET;
const PATIENT_AT_A_TABLE: u64 = 300 * BUDGET;

/// Who wins, and how soon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Odds {
    /// The square on which each seat begins.
    pub at: Vec<Square>,
    /// Each seat's chance, in the order of play.
    pub win: Vec<f64>,
    /// The chance that nobody wins: every player is trapped or held.
    pub nobody: f64,
    /// The mean number of rounds, the last included; none if the game may never end.
    pub expected_rounds: Option<f64>,
    /// The mean rolls by all the players together; likewise.
    pub expected_rolls: Option<f64>,
    /// How the rounds are distributed. It serializes as null if the game may never end.
    #[serde(skip_deserializing, serialize_with = "if_sure_to_end")]
    pub rounds: Option<Rounds>,
    /// If the figures come from a simulation, its number of games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simulated_games: Option<u64>,
}

/// The rounds of the games that somebody wins.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rounds {
    /// Their mean.
    #[serde(skip)]
    pub mean: f64,
    /// Their standard deviation.
    pub stddev: f64,
    /// The chance, among all games, of each number of rounds.
    #[serde(flatten)]
    pub distribution: Distribution,
    #[serde(skip)]
    are_all: bool,
}

fn if_sure_to_end<S: serde::Serializer>(
    rounds: &Option<Rounds>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    rounds.as_ref().filter(|rounds| rounds.are_all).serialize(serializer)
}

/// The odds for players who stand `at` these squares, the first being about to move.
///
/// ```
/// use board_analysis::{Board, Watch, odds};
///
/// // Each turn wins with chance 1/6, so going first is worth 6 to 5.
/// let board = Board::builder(2).again(&[]).build()?;
/// let odds = odds(&board, &[board.start(); 2], Watch::NONE)?;
/// assert!((odds.win[0] - 6.0 / 11.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn odds(board: &Board, at: &[Square], watch: Watch) -> Result<Odds, AnalysisError> {
    check_seats(board, at)?;
    match is_one_course(board, at) {
        true => Odds::together(PATIENT_AT_A_TABLE, board, at, watch),
        false => Ok(Odds::of_tables(&Game::new(board)?, &[at], watch)?.remove(0)),
    }
}

/// Each of two players' chance as a fraction, from the chain of the whole table.
///
/// ```
/// use board_analysis::{Board, Watch, exact_odds};
///
/// let board = Board::builder(2).again(&[]).build()?;
/// assert_eq!(exact_odds(&board, [board.start(); 2], Watch::NONE)?[0].to_string(), "6/11");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn exact_odds(
    board: &Board,
    at: [Square; 2],
    watch: Watch,
) -> Result<[Quantity; 2], AnalysisError> {
    check_seats(board, &at)?;
    // One solve gives both: a player's chance is that of seat 0, when that is the player's seat.
    let graph = TableGraph::from_every_seat(board, &at, watch)?;
    let chain = Chain::of_space(graph.space(), &board.weights(), 2);
    let solver = Solver::for_long_fractions(&chain, watch)?;
    let mut wins = solver.absorptions_from(&[graph.finish()], graph.starts())?;
    Ok([wins.remove(0), wins.remove(0)])
}

pub(crate) fn check_seats(board: &Board, at: &[Square]) -> Result<(), AnalysisError> {
    match at.iter().find(|&&square| square >= board.size()) {
        _ if !(1..=MAX_PLAYERS).contains(&at.len()) => Err(AnalysisError::Players(at.len())),
        Some(&square) => Err(AnalysisError::OffBoard { square, size: board.size() }),
        None => Ok(()),
    }
}

impl Odds {
    /// The positions up to which a table of players who meet is followed quickly enough for a page.
    pub const QUICK_TABLE: usize = 200_000;

    /// The round by which so many `percent` of the games that somebody wins are over, for one of
    /// [`PERCENTILES`](crate::PERCENTILES).
    pub fn won_by_round(&self, percent: u8) -> Option<Count> {
        let distribution = &self.rounds.as_ref()?.distribution;
        if self.expected_rounds.is_some() {
            return *distribution.percentiles.get(&percent)?;
        }
        let round = distribution.among_ended(f64::from(percent) / 100.0, 1.0 - self.nobody)?;
        Some(Count(round as f64))
    }

    /// The mean minutes of a game that somebody wins, at so many `seconds` for each "roll"; or for
    /// each "turn" if some games never end, as only the turns of the others are known.
    pub fn minutes(&self, seconds: f64) -> Option<(f64, &'static str)> {
        let by_turns = || Some((self.rounds.as_ref()?.mean * self.win.len() as f64, "turn"));
        let steps = self.expected_rolls.map(|rolls| (rolls, "roll")).or_else(by_turns);
        steps.map(|(count, unit)| (count * seconds / 60.0, unit))
    }

    /// The [`odds`] at each of several tables. If the players never meet, a piece from each square
    /// is followed only once.
    pub fn of_tables(
        game: &Game,
        tables: &[&[Square]],
        watch: Watch,
    ) -> Result<Vec<Odds>, AnalysisError> {
        Odds::within(PATIENT, game, tables, watch)
    }

    fn new(
        at: &[Square],
        (distribution, totals): (Distribution, Option<Totals>),
        ends: bool,
    ) -> Result<Odds, AnalysisError> {
        let Totals { wins, nobody, rounds, rolls, lengths } =
            totals.ok_or(AnalysisError::TooLongToFollow)?;
        let of_wins =
            Rounds { mean: lengths.mean, stddev: lengths.deviation, distribution, are_all: ends };
        Ok(Odds {
            at: at.to_vec(),
            win: wins,
            nobody,
            expected_rounds: ends.then_some(rounds),
            expected_rolls: ends.then_some(rolls),
            rounds: (lengths.weight > 0.0).then_some(of_wins),
            simulated_games: None,
        })
    }
}
