//! Everything that a report shows, computed before any of it is worded.

use board_analysis::{
    Analysis, AnalysisError, Game, Odds, Questions, Reason, Simulation, Statistics, explain_traps,
    mean_if_won,
};
use board_core::{Board, Jump, Watch};

use crate::Audience;

/// The simulation is an illustration, so it gets a fraction of a second.
const SIMULATED_ROLLS: f64 = 1e8;
const SIMULATED_GAMES: u64 = 10_000;

/// Fewer games than this would show only noise.
const FEWEST_GAMES: u64 = 1_000;
/// The most moves, over all the boards, that are solved afresh to weigh the jumps of a trap.
const FRESH_MOVES: usize = 5_000_000;

pub(crate) struct Findings<'a> {
    pub board: &'a Board,
    pub audience: Audience,
    pub game: Game,
    pub analysis: Analysis,
    /// For 1 to 6 players and the audience's table; empty if the games are too long to follow.
    pub odds: Vec<Odds>,
    /// None if games may never end or are too long to play.
    pub simulation: Option<Statistics>,
    pub traps: Vec<String>,
    /// The mean rolls of one player's games that end, if only some do.
    pub mean_if_won: Option<f64>,
    /// The greatest effect first.
    pub jumps: Vec<Weighed>,
}

pub(crate) struct Weighed {
    pub jump: Jump,
    /// What the page calls it.
    pub name: String,
    pub uses: f64,
    pub effect: Effect,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Effect {
    Unknown,
    /// The rolls that it adds to one player's games that end.
    Rolls(f64),
    /// Without it a game that is sure to end is not, or one that can end cannot.
    Needed,
}

impl<'a> Findings<'a> {
    pub fn gather(
        board: &'a Board,
        audience: Audience,
        watch: Watch,
    ) -> Result<Self, AnalysisError> {
        let game = Game::new(board)?;
        let analysis = Analysis::of(&game, Questions::default(), watch)?;
        let odds = odds_at_each_table(&game, &analysis, audience, watch)?;
        let simulation = illustration(&analysis, audience).map(|games| games.run(board, watch));
        let mean_if_won = if analysis.traps.is_empty() {
            None
        } else {
            won_mean(&game, watch)?.filter(|mean| mean.is_finite())
        };
        Ok(Findings {
            jumps: weigh(&game, &analysis, mean_if_won, watch)?,

            traps: explain_traps(&game),
            simulation: simulation.transpose()?,
            board,
            audience,
            game,
            analysis,
            odds,
            mean_if_won,
        })
    }

    /// The odds at the audience's table.
    pub fn table(&self) -> Option<&Odds> {
        self.odds.iter().find(|odds| odds.win.len() == self.audience.players)
    }
}

fn odds_at_each_table(
    game: &Game,
    analysis: &Analysis,
    audience: Audience,
    watch: Watch,
) -> Result<Vec<Odds>, AnalysisError> {
    if !matches!(analysis.turns.distribution.reason, None | Some(Reason::TooFewEnd)) {
        return Ok(Vec::new());
    }
    let mut players: Vec<usize> = (1..=6).collect();
    players.extend(Some(audience.players).filter(|own| !players.contains(own)));
    match Odds::or_simulated(game, &players, Odds::QUICK_TABLE, audience.seed, watch) {
        Err(AnalysisError::TooLongToFollow) => Ok(Vec::new()),
        odds => odds,
    }
}

/// The games to lay over the computed distribution, if enough can be played.
fn illustration(analysis: &Analysis, audience: Audience) -> Option<Simulation> {
    let games = ((SIMULATED_ROLLS / analysis.rolls.mean.to_f64()) as u64).min(SIMULATED_GAMES);
    let longest = analysis.rolls.distribution.chances.len() as u32;
    (games >= FEWEST_GAMES).then(|| Simulation::new(games, audience.seed).histogram(longest))
}

/// None if floats cannot give it.
fn won_mean(game: &Game, watch: Watch) -> Result<Option<f64>, AnalysisError> {
    match mean_if_won(game, watch).map_err(AnalysisError::from) {
        Err(error) if error.is_cancelled() => Err(error),
        mean => Ok(mean.ok()),
    }
}

fn weigh(
    game: &Game,
    analysis: &Analysis,
    mean_if_won: Option<f64>,
    watch: Watch,
) -> Result<Vec<Weighed>, AnalysisError> {
    let (tables, mut weighed) = (&analysis.tables, Vec::new());
    let mean_if_won =
        mean_if_won.filter(|_| tables.jumps.len() * game.graph().moves().len() <= FRESH_MOVES);
    for own in &tables.jumps {
        let without = mean_if_won
            .and_then(|mean| Some((mean, game.board().edit().remove(own.jump.from).build().ok()?)));
        let effect = match (own.effect, without) {
            (Some(effect), _) => Effect::Rolls(effect),
            (_, Some((mean, board))) => match won_mean(&Game::from_start(&board)?, watch)? {
                Some(other) if other.is_finite() => Effect::Rolls(mean - other),
                Some(_) => Effect::Needed,
                None => Effect::Unknown,
            },
            _ if analysis.traps.is_empty() && tables.reason.is_none() => Effect::Needed,
            _ => Effect::Unknown,
        };
        weighed.push(Weighed {
            jump: own.jump,
            name: game.board().name_jump(own.jump),
            uses: own.uses,
            effect,
        });
    }
    let size = |own: &Weighed| match own.effect {
        Effect::Needed => f64::INFINITY,
        Effect::Rolls(rolls) => rolls.abs(),
        Effect::Unknown => -1.0,
    };
    weighed.sort_by(|a, b| size(b).total_cmp(&size(a)).then(b.uses.total_cmp(&a.uses)));
    Ok(weighed)
}
