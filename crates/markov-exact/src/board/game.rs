//! A board compiled for solving: what every question about one player is asked of.

use std::sync::OnceLock;

use board_core::{Board, Graph, Position, Square, Step, Watch};
use snl_base::{can_reach, check_memory};

use super::Statistic;
use super::turns::Turns;
use crate::classes::Origin;
use crate::lazy::Lazy;
use crate::{Arithmetic, Chain, FloatSolver, Quantity, Reward, Solve, SolveError, Solver};

/// About a second's worth of word operations.
const ONE_SECOND: f64 = 1.5e9;

/// The bits of a fraction that one such operation for each multiplication of a solve yields.
const BITS_PER_SOLVE: f64 = 30.0;

/// A variance has twice the digits of a mean, and two solves for each.
const MEANS_IN_A_VARIANCE: u32 = 4;
/// From a longer mean, the square that a variance needs may leave the range of floats.
const LONGEST_SAFE_MEAN: f64 = 1e100;

/// How a game ends that some rolls stop early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// By such a roll.
    Stopped,
    /// In a win.
    Won,
}

/// One player's game, with its states numbered. It owns all that it needs and can be shared among
/// threads. Each kind of arithmetic factors it once, when a question first calls for that.
///
/// ```
/// use markov_exact::{Arithmetic, Board, Game, Statistic, Watch, ratio};
///
/// // On two squares, each roll of a d6 wins with chance 1/6.
/// let game = Game::new(&Board::builder(2).build()?)?;
/// assert_eq!(game.mean(Statistic::Rolls, Arithmetic::Exact, Watch::NONE)?, ratio(6, 1));
/// assert_eq!(game.variance(Statistic::Rolls, Arithmetic::Exact, Watch::NONE)?, ratio(30, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Game {
    board: Board,
    graph: Graph,
    chain: Chain,
    can_win: Vec<bool>,
    reached: OnceLock<Vec<bool>>,
    lifted: Lazy<Solver<'static>>,
    rational: Lazy<Solver<'static>>,
    turns: Lazy<Option<Turns>>,
    floats: Lazy<Floats>,
}

/// The game's own chain or its shorter one of `turns`, ready for questions.
struct Posed<'a> {
    solver: Box<dyn Solve + 'a>,
    start: usize,
    finish: usize,
    turns: Option<&'a Turns>,
}

struct Floats {
    solver: FloatSolver<'static>,
    rolls_left: Vec<f64>,
}

impl Game {
    /// The game on every square, whether or not play can reach it.
    pub fn new(board: &Board) -> Result<Game, SolveError> {
        Game::of(board, Graph::everywhere(board)?)
    }

    /// Only the positions that play can reach, which is enough for the figures of a whole game.
    pub fn from_start(board: &Board) -> Result<Game, SolveError> {
        let game = Game::of(board, Graph::new(board)?)?;
        game.reached.get_or_init(|| vec![true; game.chain.states()]);
        Ok(game)
    }

    fn of(board: &Board, graph: Graph) -> Result<Game, SolveError> {
        // Finding who can win may have to reverse every move.
        check_memory((16 * graph.finish() + 4 * graph.moves().len()) as f64)?;
        let (chain, can_win) =
            (Chain::of_space(graph.space(), &board.weights(), 1), graph.can_win());
        let (reached, lifted, rational, turns, floats) = Default::default();
        Ok(Game {
            board: board.clone(),
            graph,
            chain,
            can_win,
            reached,
            lifted,
            rational,
            turns,
            floats,
        })
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The numbered positions.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The chain whose steps are rolls.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The state of a piece that begins a turn on `square`, if the game has it.
    #[inline]
    pub fn state_on(&self, square: Square) -> Option<usize> {
        self.graph.state(Position::on(square))
    }

    /// For each state and the finish, whether a win is still possible.
    pub fn can_win(&self) -> &[bool] {
        &self.can_win
    }

    /// For each state, whether play can reach it from the start.
    pub fn reached(&self) -> &[bool] {
        self.reached.get_or_init(|| self.graph.reached())
    }

    /// Whether a game from the start is sure to end.
    pub fn always_ends(&self) -> bool {
        self.can_win.iter().enumerate().all(|(state, &can_win)| can_win || !self.reached()[state])
    }

    /// For each state and the finish, whether a game from there is sure to end.
    pub fn sure_to_end(&self) -> Vec<bool> {
        let trapped = self.can_win.iter().map(|can_win| !can_win).collect();
        can_reach(trapped, |state| self.graph.successors(state))
            .into_iter()
            .map(|may_stall| !may_stall)
            .collect()
    }

    /// The mean of a statistic. A game's length is infinite unless every game ends.
    pub fn mean(
        &self,
        statistic: Statistic,
        arithmetic: Arithmetic,
        watch: Watch,
    ) -> Result<Quantity, SolveError> {
        match (statistic, self.settle(arithmetic, 1, watch)?) {
            _ if self.is_endless(statistic) => Ok(Quantity::Infinite),
            (Statistic::Rolls, Arithmetic::Float) => {
                Ok(self.rolls_left(watch)?[self.graph.start()].into())
            }
            (_, arithmetic) => {
                let chain = self.quickest_chain(arithmetic, watch)?;
                let reward = self.reward_on(&chain, statistic)?;
                Ok(chain.solver.means_from(&reward, &[chain.start])?.remove(0))
            }
        }
    }

    /// The variance of a statistic.
    pub fn variance(
        &self,
        statistic: Statistic,
        arithmetic: Arithmetic,
        watch: Watch,
    ) -> Result<Quantity, SolveError> {
        if self.is_endless(statistic) {
            return Ok(Quantity::Infinite);
        }
        let arithmetic = self.settle(arithmetic, MEANS_IN_A_VARIANCE, watch)?;
        let chain = self.quickest_chain(arithmetic, watch)?;
        let reward = self.reward_on(&chain, statistic)?;
        Ok(chain.solver.variances_from(&reward, &[chain.start])?.remove(0))
    }

    /// The chain that gives a whole game's figures soonest, in an `arithmetic` that is settled.
    fn quickest_chain<'a>(
        &'a self,
        arithmetic: Arithmetic,
        watch: Watch<'a>,
    ) -> Result<Posed<'a>, SolveError> {
        if arithmetic == Arithmetic::Exact
            && !self.board.shortcuts().square_is_all
            && let Some(turns) = self.turns.get_or_make(|| Turns::of(self, watch))?
        {
            let (solver, Turns { start, finish, .. }) =
                (Box::new(turns.solver.watched(watch)), turns);
            return Ok(Posed { solver, start: *start, finish: *finish, turns: Some(turns) });
        }
        let (start, finish) = (self.graph.start(), self.graph.finish());
        Ok(Posed { solver: self.solver(arithmetic, watch)?, start, finish, turns: None })
    }

    fn reward_on(&self, chain: &Posed, statistic: Statistic) -> Result<Reward, SolveError> {
        chain.turns.map_or_else(|| self.reward_for(statistic), |turns| Ok(turns.reward(statistic)))
    }

    /// The chance that the game ends.
    pub fn win_probability(
        &self,
        arithmetic: Arithmetic,
        watch: Watch,
    ) -> Result<Quantity, SolveError> {
        let can_win = self.can_win[self.graph.start()];
        if !can_win || self.always_ends() {
            return Ok(arithmetic.whole(can_win.into()));
        }
        let chain = self.quickest_chain(self.settle(arithmetic, 1, watch)?, watch)?;
        Ok(chain.solver.absorptions_from(&[chain.finish], &[chain.start])?.remove(0))
    }

    /// The mean rolls left from each state, in floats. It is not a number for a state that play
    /// cannot reach, if solving for it would have spoilt the others.
    pub fn rolls_left(&self, watch: Watch) -> Result<&[f64], SolveError> {
        Ok(&self.float_factors(watch)?.rolls_left)
    }

    /// What [`Arithmetic::Auto`] comes to for about so many `means`, a variance counting as four.
    pub fn settle(
        &self,
        arithmetic: Arithmetic,
        means: u32,
        watch: Watch,
    ) -> Result<Arithmetic, SolveError> {
        if arithmetic != Arithmetic::Auto {
            return Ok(arithmetic);
        }
        let states = self.reached().iter().filter(|&&reached| reached).count() - 1;
        let sweeps = 2 * self.graph.moves().len();
        let solve = match self.floats(watch) {
            Err(cancelled @ SolveError::Cancelled(_)) => return Err(cancelled),
            floats => floats.map_or(sweeps, |solver| solver.solve_cost()),
        };
        let bits = self.chain.fraction_bits() * states as f64 / self.graph.finish() as f64;
        let work = f64::from(means) * bits / BITS_PER_SOLVE * (solve + sweeps) as f64;
        Ok(if work <= ONE_SECOND { Arithmetic::Exact } else { Arithmetic::Float })
    }

    /// The solver of the [`chain`](Self::chain). Fractions cover only the states that play can reach.
    pub fn solver<'a>(
        &self,
        arithmetic: Arithmetic,
        watch: Watch<'a>,
    ) -> Result<Box<dyn Solve + 'a>, SolveError> {
        let arithmetic = self.settle(arithmetic, 1, watch)?;
        let made = match arithmetic {
            Arithmetic::Float => return Ok(Box::new(self.floats(watch)?)),
            Arithmetic::Rational => &self.rational,
            _ => &self.lifted,
        };
        let factor = || {
            Solver::within(
                &self.chain,
                Origin::Board(Some(self.reached().to_vec())),
                arithmetic,
                watch,
            )
        };
        Ok(Box::new(made.get_or_make(|| Ok(factor()?.watched(Watch::NONE)))?.watched(watch)))
    }

    /// The float solver of the [`chain`](Self::chain).
    pub fn floats<'a>(&self, watch: Watch<'a>) -> Result<FloatSolver<'a>, SolveError> {
        Ok(self.float_factors(watch)?.solver.watched(watch))
    }

    fn float_factors(&self, watch: Watch) -> Result<&Floats, SolveError> {
        let within = |scope| {
            let solver = FloatSolver::within(&self.chain, Origin::Board(scope), watch)?;
            Ok(Floats {
                rolls_left: solver.means(&Reward::steps())?,
                solver: solver.watched(Watch::NONE),
            })
        };
        self.floats.get_or_make(|| {
            let everywhere = within(None);
            let is_troubled = match &everywhere {
                Ok(floats) => floats
                    .rolls_left
                    .iter()
                    .any(|&left| left.is_finite() && left > LONGEST_SAFE_MEAN),
                Err(error) => matches!(error, SolveError::BeyondFloats | SolveError::Unsettled),
            };
            match is_troubled.then(|| self.harmless_states()).filter(|scope| scope.contains(&false))
            {
                Some(scope) => within(Some(scope)),
                None => everywhere,
            }
        })
    }

    /// The states that play can reach, and those that lead to them by no loop of their own.
    fn harmless_states(&self) -> Vec<bool> {
        let mut harmless = self.reached().to_vec();
        harmless[self.graph.finish()] = true;
        for state in (0..self.graph.finish()).rev() {
            let leads_on = |&to: &u32| to as usize == state || harmless[to as usize];
            harmless[state] |= self.graph.successors(state).iter().all(leads_on);
        }
        harmless
    }

    fn is_endless(&self, statistic: Statistic) -> bool {
        matches!(statistic, Statistic::Rolls | Statistic::Turns) && !self.always_ends()
    }

    /// What each roll adds to a statistic, as a reward on the [`chain`](Self::chain).
    pub fn reward_for(&self, statistic: Statistic) -> Result<Reward, SolveError> {
        match statistic {
            Statistic::Rolls => Ok(Reward::steps()),
            _ => self.reward(|_, step| statistic.of(&step)),
        }
    }

    /// The reward that is `amount(state, step)`, below 2^60, for each roll.
    #[inline]
    pub fn reward(&self, amount: impl Fn(usize, Step) -> u64) -> Result<Reward, SolveError> {
        check_memory(8.0 * self.graph.moves().len() as f64)?;
        let mut amounts = Vec::with_capacity(self.graph.moves().len());
        self.for_each_move(|from, _, _, step| amounts.push(amount(from, step)));
        Ok(Reward::whole(amounts.into_iter()))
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

    /// The chance that a game meets a roll that `stops` it, or else that it is won without one.
    pub fn chance_of(
        &self,
        fate: Fate,
        stops: impl Fn(&Step) -> bool,
        arithmetic: Arithmetic,
        watch: Watch,
    ) -> Result<Quantity, SolveError> {
        let stops: Vec<bool> = self.graph.steps(&self.board).map(|step| stops(&step)).collect();
        let chain = Chain::of_space_or_stop(self.graph.space(), &self.board.weights(), &stops);
        let origin = Origin::Board(Some([self.reached(), &[true]].concat()));
        let solver = self.settle(arithmetic, 1, watch)?.solver(&chain, origin, watch)?;
        let end = self.graph.finish() + usize::from(fate == Fate::Stopped);
        Ok(solver.absorptions_from(&[end], &[self.graph.start()])?.remove(0))
    }
}
