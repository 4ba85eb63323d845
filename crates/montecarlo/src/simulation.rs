//! A simulation's settings, and the games of one player alone.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use board_core::{Board, Graph, Seed, TooManyMoves, Watch};

use crate::batch::play_batch;
use crate::batches::{Batches, Player};
use crate::counter::Counter;
use crate::dice::{Dice, Generator};
use crate::kernel::Kernel;
use crate::longest::LongestTurn;
use crate::statistics::{GAME_COUNTERS, Keep, Tally};
use crate::table::Table;
use crate::{MAX_ROLLS, SimulationError, Statistics, graph_without_traps};

/// Bursts between two looks at the budget and the progress callback.
const BURSTS_BETWEEN_CHECKS: u32 = 256;

/// How many games to play, and how.
///
/// ```
/// use montecarlo::{Board, Seed, Simulation, Watch};
///
/// // From either square, one face in six wins.
/// let board = Board::builder(2).build()?;
/// let rolls = Simulation::new(10_000, Seed(1)).run(&board, Watch::NONE)?.rolls;
/// assert!((rolls.avg - 6.0).abs() < 5.0 * rolls.stderr.unwrap());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Simulation {
    pub(crate) games: u64,
    pub(crate) seed: Seed,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) roll_budget: u64,
    pub(crate) lengths_up_to: Option<usize>,
}

impl Simulation {
    /// A simulation of `games` games on rayon's current thread pool.
    pub fn new(games: u64, seed: Seed) -> Simulation {
        Simulation { games, seed, threads: None, roll_budget: MAX_ROLLS, lengths_up_to: None }
    }

    /// Uses so many threads instead, up to 256. The result does not depend on them.
    pub fn threads(self, threads: NonZeroUsize) -> Simulation {
        Simulation { threads: Some(threads), ..self }
    }

    /// Fails once the games have taken more than `rolls` rolls.
    pub fn roll_budget(self, rolls: u64) -> Simulation {
        Simulation { roll_budget: rolls, ..self }
    }

    /// Also counts the games of each length from 0 to `longest`, or to the longest game if that
    /// is shorter.
    pub fn histogram(self, longest: u32) -> Simulation {
        Simulation { lengths_up_to: Some(longest as usize), ..self }
    }

    /// The most rolls that they may take.
    pub fn budget(&self) -> u64 {
        self.roll_budget
    }

    /// How many games are to be played.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Plays the games. If `watch` cancels, the result covers the batches that had finished, and
    /// is marked as partial.
    pub fn run(&self, board: &Board, watch: Watch) -> Result<Statistics, SimulationError> {
        self.run_alone(board, watch, None)
    }

    /// As [`run`](Self::run), on one thread, showing `sample` each game's rolls, climb, slide, lucky
    /// rolls and unlucky rolls.
    pub fn run_each(
        &self,
        board: &Board,
        watch: Watch,
        mut sample: impl FnMut([u64; GAME_COUNTERS]),
    ) -> Result<Statistics, SimulationError> {
        self.run_alone(board, watch, Some(&mut sample))
    }

    fn run_alone(
        &self,
        board: &Board,
        watch: Watch,
        sample: Option<&mut dyn FnMut([u64; GAME_COUNTERS])>,
    ) -> Result<Statistics, SimulationError> {
        let graph = graph_without_traps(board)?;
        // At worst no two states share a row of the table.
        snl_base::check_memory(16.0 * graph.moves().len() as f64).map_err(TooManyMoves::from)?;
        let table = Table::new(board, &graph, self.games);
        let shared = Shared {
            board,
            graph: &graph,
            table: &table,
            dice: Dice::new(board.faces(), table.stride),
            narrow: Kernel::new(&table),
            wide: OnceLock::new(),
            keep: Keep { lengths_up_to: self.lengths_up_to, samples: sample.is_some() },
        };
        let batches = Batches::new(self, watch);
        let tally = match sample {
            None => batches.play(|| shared.player()),
            Some(sample) => batches.play_in_order(shared.player(), |batch| {
                batch.samples.drain(..).for_each(&mut *sample)
            }),
        };
        tally?.statistics(self.seed, self.games)
    }
}

/// What the threads of one simulation play with.
struct Shared<'a> {
    board: &'a Board,
    graph: &'a Graph,
    table: &'a Table,
    dice: Dice,
    narrow: Option<Kernel<'a, i32>>,
    wide: OnceLock<Option<Kernel<'a, i64>>>,
    keep: Keep,
}

struct LonePlayer<'a, 'b> {
    shared: &'b Shared<'a>,
    /// None once a batch has outgrown it.
    narrow: Option<&'b Kernel<'a, i32>>,
    longest: LongestTurn<'a>,
}

impl<'a> Shared<'a> {
    fn player(&self) -> LonePlayer<'a, '_> {
        let longest = LongestTurn::new(self.board, self.graph, self.table);
        LonePlayer { shared: self, narrow: self.narrow.as_ref(), longest }
    }
}

impl Player for LonePlayer<'_, '_> {
    type Tally = Tally;

    fn play(
        &mut self,
        batches: &Batches,
        generator: Generator,
        games: u64,
    ) -> Result<Tally, SimulationError> {
        match self.narrow.map(|kernel| self.play_with(kernel, batches, generator.clone(), games)) {
            None | Some(Err(SimulationError::Overflow)) => self.narrow = None,
            Some(batch) => return batch,
        }
        // Long games outgrow 32 bits. The same throws give the same games in 64.
        let wide = self.shared.wide.get_or_init(|| Kernel::new(self.shared.table));
        self.play_with(wide.as_ref().ok_or(SimulationError::Overflow)?, batches, generator, games)
    }
}

impl LonePlayer<'_, '_> {
    fn play_with<C: Counter>(
        &mut self,
        kernel: &Kernel<C>,
        batches: &Batches,
        mut generator: Generator,
        games: u64,
    ) -> Result<Tally, SimulationError> {
        let (Shared { dice, keep, .. }, mut bursts) = (self.shared, 0);
        play_batch(kernel, games as usize, *keep, &mut self.longest, |throws, rolls| {
            if bursts % BURSTS_BETWEEN_CHECKS == 0 {
                batches.check(rolls)?;
            }
            bursts = bursts.wrapping_add(1);
            dice.throw(&mut generator, throws.as_flattened_mut());
            Ok(())
        })
    }
}
