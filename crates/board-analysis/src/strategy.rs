//! Best play, for a player who may pick a die before each roll, or refuse a ladder.

use board_core::limits::{MAX_MOVES, MAX_STREAK_POSITIONS};
use board_core::{Board, Die, Face, Kind, Position, Settings, Square, TooManyMoves, Watch};
use markov_exact::{Arithmetic, Decisions, Quantity, SolveError};
use rustc_hash::FxHashMap;
use serde::Serialize;
use snl_base::{ExploreError, Outcome, Process, StateSpace, check_memory};

use crate::AnalysisError;

/// What the player may decide.
#[derive(Clone, Debug, Default)]
pub struct Freedom {
    /// The dice to pick from; the board's own if there are none.
    pub dice: Vec<Die>,
    /// Whether a piece may stay on the foot of a ladder.
    pub optional_ladders: bool,
}

/// The way to finish in the fewest expected rolls.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Strategy {
    /// The mean rolls with best play; infinite if no way of playing is sure to win.
    pub expected_rolls: Quantity,
    /// What to roll at the start of a turn, on each square that play can reach and is sure to win from.
    pub policy: Vec<Advice>,
    /// The feet of the ladders to refuse.
    pub refuse: Vec<Square>,
    /// What to roll partway through a streak, and whether to stay there rather than climb.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within_streaks: Vec<Advice>,
}

/// What to do in one position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The square.
    pub square: Square,
    /// The die to roll.
    pub die: String,
    /// The mean rolls from here, with best play.
    pub rolls_left: f64,
    /// The rest of a position partway through a streak.
    #[serde(flatten)]
    pub turn: Option<Turn>,
}

/// How a turn stands partway through a streak.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// The rolls so far that count towards it.
    pub streak: u32,
    /// Where the turn began, if it may be cancelled.
    pub turn_began: Option<Square>,
    /// Whether a ladder from this square is to be refused.
    pub refuse: bool,
}

/// Finds the best play, and proves it so unless the arithmetic is floats. The board's rules hold for
/// every die.
///
/// ```
/// use board_analysis::board_core::Die;
/// use board_analysis::{Arithmetic, Board, Freedom, Watch, strategy};
///
/// // Three squares from home, a coin's 1 or 2 does better than waiting for a d6's 3.
/// let freedom = Freedom { dice: vec![Die::fair(6)?, Die::fair(2)?], ..Freedom::default() };
/// let best = strategy(&Board::builder(3).build()?, &freedom, Arithmetic::Exact, Watch::NONE)?;
/// assert_eq!((best.expected_rolls.to_string().as_str(), best.policy[0].die.as_str()), ("3/1", "d2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn strategy(
    board: &Board,
    freedom: &Freedom,
    arithmetic: Arithmetic,
    watch: Watch,
) -> Result<Strategy, AnalysisError> {
    let player = Player::new(board, freedom)?;
    let start = Position::on(board.start());
    let space = StateSpace::explore(&player, [start], watch).map_err(|error| match error {
        ExploreError::TooMany => SolveError::from(TooManyMoves::ForTheLimit),
        ExploreError::OutOfMemory(error) => error.into(),
        ExploreError::Cancelled(cancelled) => cancelled.into(),
    })?;
    let (decisions, offers) = player.decisions(&space)?;
    let policy =
        decisions.best(space.number(start).expect("the start is a root"), arithmetic, watch)?;

    let mut is_refused = vec![false; space.states().len()];
    for (&(foot, onward), &offer) in &offers {
        // On a tie the ladder is taken.
        is_refused[foot] |=
            policy.choices[offer] == Some(1) && policy.costs[foot] != policy.costs[onward];
    }
    let advice = |(state, position): (usize, &Position)| {
        let turn = Turn {
            streak: position.streak(),
            turn_began: position.turn_began(),
            refuse: is_refused[state],
        };
        Some(Advice {
            square: position.square(),
            die: player.boards[policy.choices[state]?].die().to_string(),
            rolls_left: policy.costs[state],
            turn: (!position.is_plain()).then_some(turn),
        })
    };
    let positions = || space.states().iter().enumerate();
    let (plain, within_streaks) =
        positions().filter_map(advice).partition(|advice| advice.turn.is_none());
    let refused = positions().filter(|&(state, position)| is_refused[state] && position.is_plain());
    let refuse = refused.map(|(_, position)| position.square()).collect();
    Ok(Strategy { expected_rolls: policy.cost, policy: plain, refuse, within_streaks })
}

struct Player {
    /// The board with each of the dice, and every face of each.
    boards: Vec<Board>,
    faces: Vec<(usize, Face)>,
    optional_ladders: bool,
}

/// The state in which a ladder is on offer, by the states that refusing and taking it lead to.
type Offers = FxHashMap<(usize, usize), usize>;

impl Player {
    fn new(
        board: &Board,
        Freedom { dice, optional_ladders }: &Freedom,
    ) -> Result<Player, AnalysisError> {
        let with = |die: &Die| {
            let mut settings = Settings::default();
            (settings.die, settings.again) = (Some(die.clone()), Some(board.rules().again.clone()));
            let fault = |error| AnalysisError::Variant { label: format!("the die {die}"), error };
            board.edit().trying_dice().settings(settings).build().map_err(fault)
        };
        let boards: Vec<Board> = if dice.is_empty() {
            vec![board.clone()]
        } else {
            dice.iter().map(with).collect::<Result<_, _>>()?
        };
        let faces = boards
            .iter()
            .enumerate()
            .flat_map(|(die, board)| board.faces().iter().map(move |&face| (die, face)));
        Ok(Player { faces: faces.collect(), boards, optional_ladders: *optional_ladders })
    }

    /// The positions in which a roll could end by refusing a ladder, in the order that they come.
    fn stops(&self, from: Position, (die, face): (usize, Face)) -> Vec<Position> {
        let board = &self.boards[die];
        if !self.optional_ladders {
            return Vec::new();
        }
        let ladders =
            board.jumps_taken(&board.roll(from, face)).filter(|jump| jump.kind() == Kind::Ladder);
        ladders.map(|ladder| board.roll_stopping_on(from, face, ladder.from)).collect()
    }

    /// A die costs a roll. Taking a ladder, the first choice on offer, or refusing it costs nothing.
    fn decisions(&self, space: &StateSpace<Position>) -> Result<(Decisions, Offers), SolveError> {
        check_memory(80.0 * space.moves().len() as f64)?;
        let (mut decisions, mut offers, mut links) = (Decisions::default(), Offers::default(), 0);
        for (state, &position) in space.states().iter().enumerate() {
            let mut outcomes = vec![Vec::new(); self.boards.len()];
            for (&(die, face), &to) in self.faces.iter().zip(space.successors(state)) {
                let mut next = to as usize;
                for stop in self.stops(position, (die, face)).into_iter().rev() {
                    let (foot, new) = (
                        space.number(stop).expect("stops were explored"),
                        space.states().len() + 1 + offers.len(),
                    );
                    let offer = *offers.entry((foot, next)).or_insert(new);
                    if offer == new {
                        [next, foot]
                            .into_iter()
                            .try_for_each(|to| decisions.choice(offer, 0, [(to, 1)]))?;
                    }
                    (next, links) = (offer, links + 1);
                }
                outcomes[die].push((next, face.weight()));
            }
            if links > MAX_MOVES {
                return Err(TooManyMoves::ForTheLimit.into());
            }
            outcomes.into_iter().try_for_each(|outcomes| decisions.choice(state, 1, outcomes))?;
        }
        Ok((decisions, offers))
    }
}

impl Process for Player {
    type State = Position;

    fn slots(&self) -> usize {
        self.boards[0].size().index()
    }

    fn width(&self) -> usize {
        self.faces.len()
    }

    fn limits(&self) -> [usize; 2] {
        [MAX_MOVES / self.width(), MAX_STREAK_POSITIONS]
    }

    fn outcomes(&self, from: Position) -> impl DoubleEndedIterator<Item = Outcome<Position>> {
        let steps = self.faces.iter().map(move |&(die, face)| self.boards[die].roll(from, face));
        steps.map(|step| if step.won { Outcome::End(0) } else { Outcome::To(step.next) })
    }

    fn companions(&self, from: Position, mut want: impl FnMut(Position) -> bool) {
        self.faces.iter().flat_map(|&face| self.stops(from, face)).for_each(|stop| _ = want(stop));
    }

    fn sort(&self, positions: &mut [Position]) {
        positions.sort_unstable_by_key(|position| position.order_of_play());
    }
}
