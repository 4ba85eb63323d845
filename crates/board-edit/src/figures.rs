//! The figures beside the board, worded here so that the page has only to show them.

use std::borrow::Cow;

use board_analysis::{
    AnalysisError, Arithmetic, Game, Odds, Statistic, Tables, explain_traps, mean_if_won,
};
use board_core::{Seed, Watch, counted};
use serde::{Deserialize, Serialize};
use snl_base::{figure, percent};

/// The most jumps that are listed.
const LISTED: usize = 200;

/// Who is playing.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Table {
    pub players: usize,
    pub seconds: f64,
}

/// A figure. The page compares its value with that of the one that had the same label before.
#[derive(Serialize)]
struct Row {
    label: String,
    /// Null if it is not finite.
    value: f64,
    text: String,
    /// The square of the jump that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<u32>,
}

#[derive(Default, Serialize)]
pub(crate) struct Part {
    rows: Vec<Row>,
    notes: Vec<String>,
    chart: Option<String>,
    /// The first row in a few words, to stand above the board.
    headline: Option<String>,
}

impl Part {
    fn add(&mut self, label: impl Into<String>, value: f64, text: String) {
        self.rows.push(Row { label: label.into(), value, text, from: None });
    }

    fn count(&mut self, label: impl Into<String>, value: f64) {
        self.add(label, value, figure(value));
    }

    fn chance(&mut self, label: impl Into<String>, chance: f64) {
        self.add(label, 100.0 * chance, percent(chance));
    }

    pub fn failed(error: &AnalysisError) -> Part {
        Part { notes: vec![format!("No figures: {error}.")], ..Part::default() }
    }

    pub fn of(
        topic: Topic,
        game: &Game,
        table: Table,
        watch: Watch,
    ) -> Result<Part, AnalysisError> {
        match topic {
            Topic::Alone => alone(game, watch),
            Topic::Jumps => match game.board().with_help_for(table.players) {
                Cow::Borrowed(_) => jumps(game, watch),
                Cow::Owned(helped) => {
                    let mut part = jumps(&Game::new(&helped)?, watch)?;
                    part.notes.extend(
                        (!part.rows.is_empty()).then(|| "As if help always came at once.".into()),
                    );
                    Ok(part)
                }
            },
            Topic::Table => at_the_table(game, table, watch),
        }
    }
}

/// What a part is about, the quickest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Alone,
    Jumps,
    Table,
}

fn alone(game: &Game, watch: Watch) -> Result<Part, AnalysisError> {
    let (mut part, route) = (Part::default(), quickest::quickest(game.board(), watch)?);
    if game.always_ends() {
        part.count(
            "Rolls, on average",
            game.mean(Statistic::Rolls, Arithmetic::Float, watch)?.to_f64(),
        );
    } else if route.fewest_rolls.is_some() {
        part.chance(
            "Games that finish",
            game.win_probability(Arithmetic::Float, watch)?.to_f64().min(1.0 - 1e-9),
        );
        part.count("Rolls, in those games", mean_if_won(game, watch)?);
    }
    let throws: Vec<String> =
        route.faces.iter().take(12).map(|&face| game.board().throw(face).to_string()).collect();
    let rolls = if route.faces.len() == throws.len() {
        format!(" ({})", throws.join(", "))
    } else {
        String::new()
    };
    match route.fewest_rolls {
        Some(fewest) => {
            part.add("Quickest win", fewest.into(), counted(fewest.into(), "roll") + &rolls)
        }
        None => part.add("Quickest win", f64::INFINITY, "none".into()),
    }
    part.notes = explain_traps(game).iter().map(|reason| format!("Trap: {reason}.")).collect();
    Ok(part)
}

fn jumps(game: &Game, watch: Watch) -> Result<Part, AnalysisError> {
    let (mut part, tables) = (Part::default(), Tables::of(game, watch)?);
    for own in tables.jumps.iter().take(LISTED) {
        let text = match own.effect {
            Some(effect) => format!("{effect:+.2}").replace("-0.00", "+0.00").replace('-', "−"),
            None if game.always_ends() && tables.reason.is_none() => "needed to finish".into(),
            None => "–".into(),
        };
        let (label, value) = (game.board().name_jump(own.jump), own.effect.unwrap_or(f64::NAN));
        part.rows.push(Row { label, value, text, from: Some(own.jump.from.0) });
    }
    part.notes.extend(tables.reason.map(|reason| format!("Some are missing: {reason}.")));
    part.notes.extend(
        (tables.jumps.len() > LISTED).then(|| format!("Only the lowest {LISTED} are listed.")),
    );
    let has_no_mean = !game.always_ends() && !tables.jumps.is_empty();
    part.notes.extend(
        has_no_mean.then(|| "One player’s game may never end, so it has no mean to add to.".into()),
    );
    Ok(part)
}

fn at_the_table(
    game: &Game,
    Table { players, seconds }: Table,
    watch: Watch,
) -> Result<Part, AnalysisError> {
    let (mut part, odds) = (
        Part::default(),
        Odds::or_simulated(game, &[players], Odds::QUICK_TABLE, Seed(1), watch)?.remove(0),
    );
    let all_end = odds.expected_rounds.is_some();
    if let Some((rounds, (minutes, unit))) = odds.rounds.as_ref().zip(odds.minutes(seconds)) {
        part.count(
            if all_end { "Rounds, on average" } else { "Rounds, if somebody wins" },
            rounds.mean,
        );
        let game = if all_end { "A game" } else { "A won game" };
        let [length, time] = [rounds.mean, minutes].map(figure);
        part.headline = Some(format!("{game}: {time} minutes, {length} rounds"));
        part.count(format!("Minutes, at {seconds} s a {unit}"), minutes);
        for (share, label) in [(50, "Half are over by round"), (95, "95% are over by round")] {
            if let Some(round) = odds.won_by_round(share) {
                part.add(label, round.0, round.to_string());
            }
        }
        part.chart = board_report::chart(&rounds.distribution, "Rounds");
    }
    for (&win, seat) in odds.win.iter().zip(1..).filter(|_| players > 1) {
        part.chance(format!("Player {seat} wins"), win);
    }
    if !all_end {
        part.chance("Nobody wins", odds.nobody);
    }
    part.notes.extend(
        odds.simulated_games.map(|games| format!("From {}.", counted(games, "simulated game"))),
    );
    Ok(part)
}
