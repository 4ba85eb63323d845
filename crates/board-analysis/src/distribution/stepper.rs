//! What one roll, or one turn, does to the chance of one piece being in each state.

use std::collections::BTreeMap;

use board_core::Watch;
use markov_exact::{Game, SolveError};
use snl_base::{check_memory, reached_from};

use super::diagonals::Diagonals;
use super::lanes::sum;
use super::motion::{Flow, Mass, Motion, OVERHEAD, Outlook, through};
use super::within_turn::{Link, WithinTurn};

/// A tail is not geometric until a piece has had time to take about so many jumps, or to cross a
/// board that has fewer a few times.
const JUMPS_TO_SETTLE: f64 = 40.0;

/// What a game's length is counted in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Rolls,
    Turns,
}

/// The motion of one piece. After the game's states come those of a piece that is missing turns.
pub(crate) struct Stepper {
    /// The game's own states, with the finish.
    states: usize,
    /// The moves that end a step with a win still possible.
    onward: Diagonals,
    /// Each move that wins, or that leads into a trap, as its state and chance.
    wins: Vec<(usize, f64)>,
    trappings: Vec<(usize, f64)>,
    /// When a step may take several rolls: finds the rolls made from each state during it.
    within_turn: Option<WithinTurn>,
    by_turns: bool,
    outlook: Outlook,
}

/// The states of a piece that is missing turns.
#[derive(Default)]
struct Waits {
    /// For each state in which a piece may have to wait, the number of the one with a turn to go.
    /// Those with more to go follow it.
    first: BTreeMap<usize, usize>,
    /// Each waiting state's own state, and the turns to go.
    all: Vec<(usize, u32)>,
}

impl Stepper {
    /// For pieces that begin in any of `starts`.
    pub fn new(
        game: &Game,
        unit: Unit,
        starts: &[usize],
        watch: Watch,
    ) -> Result<Self, SolveError> {
        let (finish, can_win) = (game.graph().finish(), game.can_win());
        // At worst no move lies on a diagonal.
        check_memory((40 * game.graph().moves().len() + 80 * finish) as f64)?;
        let (states, by_turns) =
            (finish + 1, unit == Unit::Turns && !game.board().shortcuts().rolls_are_turns);
        let (mut wins, mut trappings, mut waits, mut turns_go_on) =
            (Vec::new(), Vec::new(), Waits::default(), false);
        game.for_each_move(|from, to, chance, step| match (can_win[from], can_win[to]) {
            _ if to == finish => wins.push((from, chance)),
            (true, false) => trappings.push((from, chance)),
            (true, true) if by_turns && step.missed > 0 => waits.add(to, step.missed, states),
            _ => turns_go_on |= by_turns && !step.ends_turn,
        });
        let onward = Diagonals::new(states + waits.all.len(), |add| {
            game.for_each_move(|from, to, chance, step| match to != finish && can_win[to] {
                true if !by_turns => add(from, to, chance),
                true if step.ends_turn => add(from, waits.state(to, step.missed), chance),
                _ => {}
            });
            for (&(state, turns), from) in waits.all.iter().zip(states..) {
                add(from, waits.state(state, turns - 1), 1.0);
            }
        });
        let total = game.board().die().total_weight();
        let within_turn =
            turns_go_on.then(|| WithinTurn::new(states, &links(game), total, watch)).transpose()?;
        let outlook = outlook(game, by_turns, starts, &waits, watch)?;
        Ok(Stepper { states, onward, wins, trappings, within_turn, by_turns, outlook })
    }
}

/// The rolls after which a turn goes on, with a win still possible.
fn links(game: &Game) -> Vec<Link> {
    let (board, graph) = (game.board(), game.graph());
    let sources = (0..graph.finish() as u32)
        .flat_map(|state| board.faces().iter().map(move |face| (state, face.weight())));
    let moves = sources.zip(graph.moves()).zip(graph.steps(board));
    let going_on = moves.filter(|&((_, &to), step)| !step.ends_turn && game.can_win()[to as usize]);
    going_on.map(|(((from, weight), &to), _)| (from, to, weight)).collect()
}

impl Waits {
    fn add(&mut self, state: usize, turns: u32, states: usize) {
        self.first.entry(state).or_insert_with(|| {
            self.all.extend((1..=turns).map(|turns| (state, turns)));
            states + self.all.len() - turns as usize
        });
    }

    fn state(&self, state: usize, turns: u32) -> usize {
        if turns == 0 { state } else { self.first[&state] + turns as usize - 1 }
    }
}

fn outlook(
    game: &Game,
    by_turns: bool,
    starts: &[usize],
    waits: &Waits,
    watch: Watch,
) -> Result<Outlook, SolveError> {
    let (graph, can_win, solver) = (game.graph(), game.can_win(), game.floats(watch)?);
    let mut is_live = reached_from(graph.finish() + 1, starts, |state| graph.successors(state));
    is_live.iter_mut().zip(can_win).for_each(|(is_live, can_win)| *is_live &= can_win);
    is_live[graph.finish()] = false;

    let falls = |position| !graph.state(position).is_none_or(|state| can_win[state]);
    let steps = game.reward(|from, step| match can_win[from] {
        true if by_turns && !falls(step.next) => step.turns(),
        is_live => is_live.into(),
    })?;
    let mut left = solver.means(&steps)?;
    for &(state, turns) in &waits.all {
        is_live.push(is_live[state]);
        left.push(left[state] + f64::from(turns));
    }
    let (size, jumps) = (f64::from(game.board().size().0), game.board().diversions().len() as f64);
    let settling = size * (JUMPS_TO_SETTLE / jumps).min(1.0);
    Ok(Outlook { settling, ..Outlook::new(is_live, (left, solver.accuracy()), 1)? })
}

impl Motion for Stepper {
    fn advance(&self, mass: &mut Mass) -> Result<(Flow, u64), SolveError> {
        let mut work = OVERHEAD + 4 * (self.wins.len() + self.trappings.len()) as u64;
        if let Some(within_turn) = &self.within_turn {
            work += mass.play_out(within_turn)?;
        }
        let [won, trapped] =
            [&self.wins, &self.trappings].map(|moves| through(moves, &mass.chances));
        let rolling = mass.window.start.min(self.states)..mass.window.end.min(self.states);
        let rolls = self.by_turns.then(|| sum(&mass.chances[rolling]));
        work += self.onward.cost(&mass.window);
        self.onward.apply(mass);
        let going = mass.total();
        Ok((Flow { won, trapped, going, rolls: rolls.unwrap_or(won + trapped + going) }, work))
    }

    fn outlook(&self) -> &Outlook {
        &self.outlook
    }
}
