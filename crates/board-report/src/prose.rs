//! The answers in plain sentences. Each says who is playing.

use board_analysis::{Odds, Quantity, SquareFigures};
use board_core::{Board, Kind, counted};
use maud::{Markup, html};
use snl_base::{figure, percent};

use crate::findings::{Effect, Findings, Weighed};

/// A smaller effect, in rolls, is not worth a sentence.
pub(crate) const NOTICEABLE: f64 = 0.005;

fn mean(quantity: &Quantity) -> String {
    if quantity.to_f64().is_finite() { figure(quantity.to_f64()) } else { quantity.decimal(3) }
}

/// A chance that is known to be neither nothing nor certain.
fn uncertain(chance: f64) -> String {
    percent(chance.clamp(1e-9, 1.0 - 1e-9))
}

pub(crate) fn answers(findings: &Findings) -> Markup {
    let (board, route) = (findings.board, &findings.analysis.route);
    html! {
        ul.answers {
            @if let Some(odds) = findings.table().filter(|odds| odds.win.len() > 1) { (at_the_table(findings, odds)) }
            (traps(findings))
            (alone(findings))
            @if !route.is_empty() {
                li {
                    "The quickest win takes one player " b { (counted(route.len() as u64, "roll")) }
                    @if route.len() <= 24 {
                        ": " (route.iter().map(|&face| board.throw(face).to_string()).collect::<Vec<_>>().join(", "))
                    } "."
                }
            }
            (of_jumps(findings))
        }
    }
}

/// Minutes, to no more digits than a guess at the pace deserves.
pub(crate) fn roughly(minutes: f64) -> String {
    match minutes {
        0.1..9.95 => format!("{minutes:.1}"),
        9.95..999.5 => format!("{minutes:.0}"),
        _ => figure(minutes),
    }
}

fn at_the_table(findings: &Findings, odds: &Odds) -> Markup {
    let (players, seconds) = (odds.win.len(), findings.audience.seconds_per_roll);
    let (Some(rounds), Some((minutes, unit))) = (&odds.rounds, odds.minutes(seconds)) else {
        return html! {};
    };
    let all_end = odds.expected_rounds.is_some();
    html! {
        li {
            "With " b { (players) " players" } ", a game " @if !all_end { "that somebody wins " } "takes "
            b { (figure(rounds.mean)) " rounds" } " on average: about " b { (roughly(minutes)) " minutes" }
            " at " (seconds) " seconds a " (unit) "."
            @if let (Some(median), Some(long)) = (odds.won_by_round(50), odds.won_by_round(95)) {
                " Half of them are over by round " (median) ", and 95% by round " (long) "."
            }
        }
        li {
            "Of " (players) " players, the first to roll wins " b { (percent(odds.win[0])) } " of games, and the last "
            (percent(odds.win[players - 1])) "."
            @if !all_end { " In " span.warning { b { (uncertain(odds.nobody)) } } " nobody wins, as every piece is stuck." }
            @if let Some(games) = odds.simulated_games { " These figures are from " (counted(games, "simulated game")) "." }
        }
    }
}

fn traps(Findings { analysis, traps, .. }: &Findings) -> Markup {
    html! {
        @if !traps.is_empty() {
            li.warning {
                @if analysis.fewest_rolls.is_none() {
                    b { "One player alone cannot win" } ": " (traps.join("; ")) "."
                } @else {
                    b { "A piece can get trapped" } ": " (traps.join("; ")) ". One player alone finishes "
                    b { (uncertain(analysis.win_probability.to_f64())) } " of games."
                }
            }
        }
    }
}

fn alone(findings @ Findings { analysis, mean_if_won, .. }: &Findings) -> Markup {
    let (rolls, ended) = (&analysis.rolls, analysis.win_probability.to_f64());
    let own_minutes = findings
        .table()
        .filter(|odds| odds.win.len() == 1)
        .and_then(|odds| odds.minutes(findings.audience.seconds_per_roll));
    html! {
        @if analysis.traps.is_empty() {
            li {
                "One player alone needs " b { (mean(&rolls.mean)) " rolls" } " on average"
                @if analysis.turns.mean != rolls.mean { ", in " (mean(&analysis.turns.mean)) " turns" }
                @if let Some((minutes, _)) = own_minutes { ": about " (roughly(minutes)) " minutes" } "."
                @if let (Some(median), Some(long)) = (rolls.distribution.percentiles[&50], rolls.distribution.percentiles[&99]) {
                    " Half of such games are over within " (median) " rolls, and 99% within " (long) "."
                }
            }
        } @else if let Some(mean) = mean_if_won {
            li {
                "When one player alone does finish, it takes " b { (figure(*mean)) " rolls" } " on average."
                @if let (Some(median), Some(long)) = (rolls.distribution.among_ended(0.5, ended), rolls.distribution.among_ended(0.99, ended)) {
                    " Half of those games are over within " (median) " rolls, and 99% within " (long) "."
                }
            }
        }
    }
}

fn of_jumps(Findings { jumps, analysis, .. }: &Findings) -> Markup {
    let needed: Vec<&Weighed> = jumps.iter().filter(|own| own.effect == Effect::Needed).collect();
    let is_odd = |own: &&Weighed| {
        own.jump.kind() == Kind::Ladder && matches!(own.effect, Effect::Rolls(NOTICEABLE..))
    };
    let odd: Vec<&Weighed> = jumps.iter().filter(is_odd).collect();
    let (stakes, games) = match analysis.traps.is_empty() {
        true => ("a game might never end", "one player’s game"),
        false => ("no game could end", "one player’s games that end"),
    };
    let headline = match (&needed[..], jumps.first()) {
        ([only], _) => html! { "The " b { (only.name) } " matters most: without it " (stakes) "." },
        ([first, ..], _) => {
            html! { b { (needed.len()) " jumps" } " are needed, such as the " (first.name) ": without any one of them " (stakes) "." }
        }
        (_, Some(&Weighed { ref name, effect: Effect::Rolls(rolls), .. }))
            if rolls.abs() >= NOTICEABLE =>
        {
            html! {
                "The " b { (name) } " matters most: it "
                @if rolls > 0.0 { "adds " (figure(rolls)) " rolls to " } @else { "takes " (figure(-rolls)) " rolls off " } (games) "."
            }
        }
        (_, Some(Weighed { effect: Effect::Rolls(_), .. })) => {
            html! { "No single jump changes the length of " (games) " noticeably." }
        }
        _ => return html! {},
    };
    html! {
        li {
            (headline)
            @match odd[..] {
                [] => {},
                [only] => { " Oddly, the " (only.name) " makes the game longer." },
                [first, ..] => { " Oddly, " (odd.len()) " ladders make the game longer, the " (first.name) " most." },
            }
        }
    }
}

/// What pointing at a square says.
pub(crate) fn note(board: &Board, own: &SquareFigures) -> String {
    let (square, rest) = (own.square, board.rest_after(own.square));
    let what = match (board.effect(square), board.jump_from(square)) {
        (Some(effect), _) => format!(": {}", effect.note().to_lowercase()),
        (_, Some(jump)) => format!(": {} to {}", jump.kind(), jump.to),
        _ if square == board.start() => ": the start".into(),
        _ => String::new(),
    };
    let landings = match own.landings {
        0.0 => "never lands here".into(),
        f64::INFINITY => "may land here for ever".into(),
        landings => format!("lands here {} times a game, on average", figure(landings)),
    };
    let after = match own.rolls_after_landing {
        _ if rest == board.size() => "That wins the game.".into(),
        f64::INFINITY => "From here the game may never end.".into(),
        left if left.is_nan() => String::new(),
        left => format!("From here it takes {} more rolls.", figure(left)),
    };
    format!("Square {square}{what}. One player {landings}. {after}")
}
