//! `snl simulate`

mod samples;
mod summary;
mod trace;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use board_analysis::{AnalysisError, check_simulation};
use board_core::{Board, Seed, Watch};
use montecarlo::{Simulation, Statistics, TableStatistics};
use serde::Serialize;

use crate::failure::Failure;
use crate::flags::{AnswerArgs, BoardArgs, SECONDS_PER_ROLL, players, positive, seconds};
use crate::input::Input;
use crate::interrupt;
use crate::output::Output;
use samples::Samples;

const CONFIG: &str = "./config.json";
const DEFAULT_GAMES: u64 = 100_000;

/// A histogram's last entry is for this length and all longer ones.
const LONGEST_IN_HISTOGRAM: u32 = 10_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// How many games to play [default: the file's `iterations`, or 100,000]
    #[arg(long, value_name = "N", value_parser = positive)]
    games: Option<u64>,
    /// Play whole tables of so many players, up to 64
    #[arg(long, value_name = "N", default_value = "1", value_parser = players(1))]
    players: usize,
    /// How long a roll takes, for a table's minutes
    #[arg(long, value_name = "S", default_value = SECONDS_PER_ROLL, value_parser = seconds)]
    seconds_per_roll: f64,
    /// The seed; one seed gives one result [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Also count the games of each length, in rolls or at a table in rounds
    #[arg(long)]
    histogram: bool,
    /// Also write a CSV row for each game to this file
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,
    /// Tell one game roll by roll instead
    #[arg(long, conflicts_with_all = ["games", "histogram", "samples"])]
    trace: bool,
    #[command(flatten)]
    common: AnswerArgs,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Alone(Statistics),
    Table {
        #[serde(flatten)]
        statistics: TableStatistics,
        seconds_per_roll: f64,
        avg_minutes: f64,
    },
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let seed = self.seed.map_or_else(Seed::random, Seed);
        let opened = self.open()?;
        if self.trace {
            let trace = |board: &Board, _: Watch| trace::play(board, self.players, seed);
            return self.common.answer_each(opened, trace, trace::tell);
        }

        let samples =
            self.samples.as_deref().map(|path| self.open_samples(path, &opened.0)).transpose()?;
        interrupt::catch();
        let samples = Mutex::new(samples);
        let simulate = |board: &Board, watch: Watch| {
            // The lock lets in one board at a time, so that no more threads work than were asked for.
            let takes_turns = self.samples.is_some() || self.threads.is_some();
            let mut turn =
                takes_turns.then(|| samples.lock().unwrap_or_else(PoisonError::into_inner));
            self.simulate(board, seed, turn.as_mut().and_then(|samples| samples.as_mut()), watch)
        };
        self.common.answer_each(opened, simulate, summary::describe)?;
        samples
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .map_or(Ok(()), Samples::finish)?;
        if interrupt::was_pressed() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    fn simulate(
        &self,
        board: &Board,
        seed: Seed,
        samples: Option<&mut Samples>,
        watch: Watch,
    ) -> Result<Answer, AnalysisError> {
        let mut simulation =
            Simulation::new(self.games.or(board.iterations()).unwrap_or(DEFAULT_GAMES), seed);
        simulation = self.threads.map_or(simulation, |threads| simulation.threads(threads));
        if self.histogram {
            simulation = simulation.histogram(LONGEST_IN_HISTOGRAM);
        }
        if self.players == 1 && samples.is_none() {
            return board_analysis::simulate(board, simulation, watch).map(Answer::Alone);
        }
        check_simulation(board, simulation.games(), watch)?;
        let statistics = match (self.players, samples) {
            (1, Some(samples)) => {
                let add = |game| samples.add_alone(game);
                return Ok(Answer::Alone(simulation.run_each(board, watch, add)?));
            }
            (players, None) => simulation.run_table(board, players, watch)?,
            (players, Some(samples)) => {
                simulation.run_table_each(board, players, watch, |game| samples.add_table(game))?
            }
        };
        let avg_minutes = statistics.total_rolls.avg * self.seconds_per_roll / 60.0;
        Ok(Answer::Table { statistics, seconds_per_roll: self.seconds_per_roll, avg_minutes })
    }

    fn open_samples(&self, path: &Path, input: &Input) -> Result<Samples, Failure> {
        input.keep_apart(path)?;
        let is_the_output =
            |to: &PathBuf| to == path || same_file::is_same_file(to, path).unwrap_or(false);
        if input.count() != 1 || self.common.board.to.output.as_ref().is_some_and(is_the_output) {
            return Err(Failure::Usage(
                "--samples needs one board, and a file that -o does not name".into(),
            ));
        }
        Samples::new(path, self.players)
    }

    /// The board that is named or piped in, or else `./config.json`.
    fn open(&self) -> Result<(Input, Output), Failure> {
        let BoardArgs { board: None, to, flags } = &self.common.board else {
            return self.common.board.open();
        };
        let to = to.output.as_deref();
        let mut output = Output::new(to)?;
        if let Some(piped) = Input::piped(flags, to) {
            return Ok((piped?, output));
        }
        let input = Input::open(Some(Path::new(CONFIG)), flags, to)?;
        if !self.common.json {
            writeln!(output, "From {CONFIG}, as no board was named or piped in")?;
        }
        Ok((input, output))
    }
}
