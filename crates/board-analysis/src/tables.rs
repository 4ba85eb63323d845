//! Figures for each square and each jump.

use std::io::{self, Write};

use board_core::{Board, Jump, Position, Square, Watch};
use markov_exact::{FloatSolver, Reward, SolveError};
use serde::Serialize;

use crate::AnalysisError;
use crate::effects::{effects, positions_without_a_jump};
use crate::game::Game;

/// What happens on one square. An infinite figure serializes as null.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SquareFigures {
    /// The square.
    pub square: Square,
    /// The expected number of rolls made from it in a game.
    pub visits: f64,
    /// The expected rolls to finish for a piece that begins a turn on it.
    pub rolls_left: f64,
}

/// What one snake or ladder does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JumpFigures {
    /// The jump.
    #[serde(flatten)]
    pub jump: Jump,
    /// The expected number of times it is taken in a game.
    pub uses: f64,
    /// The mean rolls with it less the mean without it; none if either is infinite.
    pub effect: Option<f64>,
}

/// Figures for each square and each jump.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tables {
    /// Every square in order; square 0 only if a piece can be there.
    pub squares: Vec<SquareFigures>,
    /// Every jump, ordered by the square it starts on.
    pub jumps: Vec<JumpFigures>,
    /// Why figures are missing that are not infinite.
    #[serde(rename = "tables_reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
}

/// The figures for each square and each jump, in floating point.
///
/// ```
/// use board_analysis::{Board, Watch, tables};
///
/// let tables = tables(&Board::builder(20).ladder(2, 18).build()?, Watch::NONE)?;
/// let visits: f64 = tables.squares.iter().map(|square| square.visits).sum();
/// assert!((visits - tables.squares[0].rolls_left).abs() < 1e-12);
/// assert!(tables.jumps[0].effect.unwrap() < 0.0, "the ladder shortens the game");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tables(board: &Board, watch: Watch) -> Result<Tables, AnalysisError> {
    let game = Game::everywhere(board, positions_without_a_jump(board)?)?;
    Ok(Tables::of(&game, &FloatSolver::new(&game.chain, watch)?, watch)?)
}

impl Tables {
    pub(crate) fn of(
        game: &Game,
        solver: &FloatSolver,
        watch: Watch,
    ) -> Result<Tables, SolveError> {
        let (board, graph) = (game.board, &game.graph);
        let (visits, means) = (solver.visits(graph.start())?, solver.means(&Reward::steps())?);
        let figures = |square: Square| {
            let rolls_left = graph.state(Position::on(square)).map_or(0.0, |state| means[state]);
            SquareFigures { square, visits: 0.0, rolls_left }
        };
        let mut squares: Vec<_> = (0..=board.size().0).map(Square).map(figures).collect();
        for (position, visits) in graph.positions().iter().zip(&visits) {
            squares[position.square().index()].visits += visits;
        }
        if squares[0].visits == 0.0 {
            squares.remove(0);
        }

        let jumps = board.jumps();
        let effects = effects(game, solver, &means, &jumps, watch)?;
        let figures = |(at, uses)| {
            let effect =
                effects.as_ref().map(|all: &Vec<f64>| all[at]).filter(|e: &f64| e.is_finite());
            JumpFigures { jump: jumps[at], uses, effect }
        };
        Ok(Tables {
            squares,
            jumps: uses(game, &visits, &jumps).into_iter().enumerate().map(figures).collect(),
            reason: effects.is_none().then_some("the jumps' effects would take too long to find"),
        })
    }

    /// The jumps whose effect is known, the greatest effect in either direction first.
    pub fn ranked_jumps(&self) -> Vec<(JumpFigures, f64)> {
        let mut ranked: Vec<_> = self.jumps.iter().filter_map(|&j| Some((j, j.effect?))).collect();
        ranked.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        ranked
    }

    /// The jumps that work against their kind: ladders that lengthen the game, or snakes that
    /// shorten it.
    pub fn contrary_jumps(&self, kind: board_core::Kind) -> Vec<(JumpFigures, f64)> {
        let sign = if kind == board_core::Kind::Ladder { 1.0 } else { -1.0 };
        let mut ranked = self.ranked_jumps();
        // An effect this small is rounding, on a jump that changes nothing.
        ranked.retain(|(figures, effect)| figures.jump.kind() == kind && sign * effect > 1e-9);
        ranked
    }

    /// Writes a row for each square, with the jump that starts on it, for a spreadsheet.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        let cell =
            |value: f64| if value.is_finite() { format!("{value:?}") } else { "infinity".into() };
        writeln!(out, "square,visits,rolls_left,jump_to,uses,effect")?;
        let mut jumps = self.jumps.iter().peekable();
        for square in &self.squares {
            write!(out, "{},{},{},", square.square, cell(square.visits), cell(square.rolls_left))?;
            match jumps.next_if(|figures| figures.jump.from == square.square) {
                Some(j) => writeln!(
                    out,
                    "{},{},{}",
                    j.jump.to,
                    cell(j.uses),
                    j.effect.map(cell).unwrap_or_default()
                )?,
                None => writeln!(out, ",,")?,
            }
        }
        Ok(())
    }
}

/// The expected uses of each jump: landings on it, passed down its chain in one pass.
fn uses(game: &Game, visits: &[f64], jumps: &[Jump]) -> Vec<f64> {
    let index = |jump: Jump| jumps.partition_point(|other| other.from < jump.from);
    let (mut uses, mut follower) = (vec![0.0; jumps.len()], vec![None; jumps.len()]);
    game.for_each_move(|from, _, chance, step| {
        let mut taken = game.board.jumps_taken(&step).map(index);
        let Some(mut link) = taken.next() else { return };
        uses[link] += visits[from] * chance;
        while follower[link].is_none()
            && let Some(next) = taken.next()
        {
            (follower[link], link) = (Some(next), next);
        }
    });

    let mut feeders = vec![0u32; jumps.len()];
    follower.iter().flatten().for_each(|&next| feeders[next] += 1);
    let mut complete: Vec<usize> = (0..jumps.len()).filter(|&link| feeders[link] == 0).collect();
    while let Some(link) = complete.pop() {
        if let Some(next) = follower[link] {
            (uses[next], feeders[next]) = (uses[next] + uses[link], feeders[next] - 1);
            complete.extend((feeders[next] == 0).then_some(next));
        }
    }
    uses
}
