//! A simulation that stands in for the odds of a table with too many positions.

use board_core::{Board, Cancelled, Seed, Square, TableError, TableGraph, Watch};
use markov_exact::Game;
use montecarlo::Simulation;

use super::{Odds, check_seats, is_one_course, odds};
use crate::distribution::{Spread, Totals};
use crate::{AnalysisError, Distribution, MAX_DISTRIBUTION};

/// The most games that are played, and about the most rolls.
const GAMES: u64 = 200_000;
const ROLLS: f64 = 2e8;
/// The games that show how many of them those rolls make.
const TRIAL_GAMES: u64 = 200;
const LONGEST_IN_HISTOGRAM: u32 = 100 * MAX_DISTRIBUTION as u32;

impl Odds {
    /// The odds of each number of `players`, all on the start. Where players who meet have more than
    /// `most_positions`, a simulation with this seed stands in.
    pub fn or_simulated(
        game: &Game,
        players: &[usize],
        most_positions: usize,
        seed: Seed,
        watch: Watch,
    ) -> Result<Vec<Odds>, AnalysisError> {
        let board = game.board();
        let seats: Vec<Vec<Square>> =
            players.iter().map(|&count| vec![board.start(); count]).collect();
        let tables: Vec<&[Square]> = seats.iter().map(Vec::as_slice).collect();
        if board.shortcuts().players_are_apart {
            return Odds::of_tables(game, &tables, watch);
        }
        let of_table = |at: &[Square]| {
            check_seats(board, at)?;
            if !is_one_course(board, at) {
                return Ok(Odds::of_tables(game, &[at], watch)?.remove(0));
            }
            match TableGraph::size(board, at) {
                Ok(positions) if positions <= most_positions => odds(board, at, watch),
                Ok(_) | Err(TableError::TooLarge(_)) => simulated(board, at, seed, watch),
                Err(error) => Err(error.into()),
            }
        };
        tables.into_iter().map(of_table).collect()
    }
}

fn simulated(
    board: &Board,
    at: &[Square],
    seed: Seed,
    watch: Watch,
) -> Result<Odds, AnalysisError> {
    let play = |simulation: Simulation| simulation.run_table(board, at.len(), watch);
    let trial = play(Simulation::new(TRIAL_GAMES, seed).roll_budget(ROLLS as u64))?;
    let games = ((ROLLS / trial.total_rolls.avg) as u64).clamp(TRIAL_GAMES, GAMES);
    let played = play(Simulation::new(games, seed).histogram(LONGEST_IN_HISTOGRAM))?;
    if played.partial {
        return Err(Cancelled.into());
    }
    let distribution = Distribution::of_counts(&played.histogram_of_wins, games);
    let totals = Totals {
        lengths: spread_of(&played.histogram_of_wins),
        wins: played.win,
        nobody: played.nobody,
        rounds: played.rounds.avg,
        rolls: played.total_rolls.avg,
    };
    let odds = Odds::new(at, (distribution, Some(totals)), played.nobody == 0.0)?;
    Ok(Odds { simulated_games: Some(games), ..odds })
}

fn spread_of(histogram: &[u64]) -> Spread {
    let bar = |(length, &games): (usize, &u64)| Spread {
        weight: games as f64,
        mean: length as f64,
        deviation: 0.0,
    };
    histogram.iter().enumerate().map(bar).fold(Spread::default(), Spread::and)
}
