//! A comparison's rows, as a table or as CSV.

use std::io::{self, Write};

use board_analysis::{Comparison, TableComparison};

use crate::output::Output;
use crate::text::{self, or_dash};

#[derive(serde::Serialize)]
#[serde(untagged)]
pub(super) enum Row {
    Alone(Comparison),
    Table(TableComparison),
}

pub(super) fn write_table(out: &mut Output, rows: &[Row], has_players: bool) -> io::Result<()> {
    let header = match has_players {
        false => ["", "mean rolls", "std. dev.", "median", "95%", "fewest", "first player's edge"],
        true => [
            "",
            "mean rounds",
            "median",
            "95%",
            "rolls by all",
            "nobody wins",
            "first seat less last",
        ],
    };
    text::table(out, header, rows.iter().map(cells))?;
    let note = |row: &Row| match row {
        Row::Alone(row) => row.reason.map(|reason| format!("Some figures are missing: {reason}.")),
        Row::Table(row) => row
            .simulated_games
            .map(|_| "* From a simulation, as the table has too many positions to solve.".into()),
    };
    rows.iter().find_map(note).map_or(Ok(()), |note| text::paragraph(out, &format!("\n{note}")))
}

pub(super) fn write_csv(out: &mut Output, rows: &[Row]) -> io::Result<()> {
    let keys = match rows.first() {
        Some(Row::Table(_)) => {
            "expected_rounds,median_rounds,rounds_95,expected_total_rolls,nobody,first_player_wins,first_player_edge,simulated_games"
        }
        _ => {
            "expected_rolls,stddev,median,percentile_95,fewest_rolls,first_player_wins,first_player_edge"
        }
    };
    writeln!(out, "label,{keys}")?;
    for row in rows {
        let row = serde_json::to_value(row)?;
        let label = row["label"].as_str().unwrap_or_default().replace('"', "\"\"");
        // A spreadsheet would run a label that begins like a formula.
        write!(
            out,
            "\"{}{label}\"",
            if label.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" }
        )?;
        for cell in keys.split(',').map(|key| &row[key]) {
            match cell.get("value").unwrap_or(cell).as_number() {
                Some(number) => write!(out, ",{number}")?,
                None => {
                    write!(out, ",{}", if cell["exact"] == "infinity" { "infinity" } else { "" })?
                }
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn cells(row: &Row) -> [String; 7] {
    let edge = |edge: f64| format!("{:+.2}%", 100.0 * edge);
    let mean = |mean: Option<f64>| text::fixed(mean.unwrap_or(f64::INFINITY), 2);
    match row {
        Row::Alone(row) => [
            row.label.clone(),
            text::quantity(&row.expected_rolls, 2),
            or_dash(row.stddev.map(|stddev| text::fixed(stddev, 2))),
            or_dash(row.median),
            or_dash(row.percentile_95),
            or_dash(row.fewest_rolls),
            or_dash(row.first_player_edge.map(edge)),
        ],
        Row::Table(row) => [
            row.label.clone() + if row.simulated_games.is_some() { " *" } else { "" },
            mean(row.expected_rounds),
            or_dash(row.median_rounds),
            or_dash(row.rounds_95),
            mean(row.expected_total_rolls),
            format!("{:.2}%", 100.0 * row.nobody),
            edge(row.first_player_edge),
        ],
    }
}
