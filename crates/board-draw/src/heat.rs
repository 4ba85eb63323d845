//! A figure for each square, as a shade and a number.

use board_core::Square;
use maud::{Markup, html};

use crate::grid::{CELL, Grid};

/// From pale to deep in one hue, so that the order reads without colour vision.
const SHADES: [&str; 7] =
    ["#f7fbff", "#e0edf8", "#c6dcf0", "#a6cbe6", "#82b7dc", "#5fa1d0", "#418bc3"];

/// Where a figure is infinite.
pub(crate) const ENDLESS: &str = "#f2a97e";

pub(crate) struct Heat {
    pub name: String,
    pub values: Vec<(Square, f64)>,
}

impl Heat {
    /// The value of the deepest shade. One square far above the rest must not bleach the others.
    fn ceiling(&self) -> f64 {
        let mut finite: Vec<f64> =
            self.values.iter().map(|pair| pair.1).filter(|v| v.is_finite()).collect();
        finite.sort_by(f64::total_cmp);
        let (most, usual) = (finite.last().copied(), finite.get(finite.len() * 19 / 20).copied());
        usual.filter(|&usual| usual > 0.0).or(most).unwrap_or(0.0).max(f64::MIN_POSITIVE)
    }

    /// The shaded squares, which go under the jumps.
    pub fn shades(&self, grid: Grid) -> Markup {
        let ceiling = self.ceiling();
        let shade = |value: f64| match value.is_finite() {
            true => {
                SHADES[((value / ceiling * SHADES.len() as f64) as usize).min(SHADES.len() - 1)]
            }
            false => ENDLESS,
        };
        html! {
            @for &(square, value) in &self.values {
                @let corner = grid.corner(square);
                rect x=(corner.x) y=(corner.y) width=(CELL) height=(CELL) fill=(shade(value)) stroke="#fff" {}
            }
        }
    }

    /// The numbers, which go over the jumps, and a key to the shades that ends at `right`.
    pub fn figures(&self, grid: Grid, right: f64, top: f64) -> Markup {
        let (swatch, ceiling) = (14.0, brief(self.ceiling()));
        let left = right - 9.0 * ceiling.len() as f64 - 14.0 - swatch * SHADES.len() as f64;
        html! {
            g font-size="15" text-anchor="middle" fill="#10222e" {
                @for &(square, value) in &self.values {
                    @let centre = grid.centre(square);
                    text x=(centre.x) y=(centre.y + 17.0) { (brief(value)) }
                }
            }
            g font-size="14" fill="#33414a" {
                text x=(left - 6.0) y=(top + 12.0) text-anchor="end" { (board_core::printable(&self.name)) ": 0" }
                @for (nth, shade) in SHADES.iter().enumerate() {
                    rect x=(left + swatch * nth as f64) y=(top) width=(swatch) height=(swatch) fill=(shade) stroke="#9aa7b0" stroke-width="0.5" {}
                }
                text x=(right) y=(top + 12.0) text-anchor="end" { (ceiling) "+" }
            }
        }
    }
}

/// A number in about four characters.
fn brief(value: f64) -> String {
    match value {
        _ if !value.is_finite() => "∞".into(),
        ..1e-300 => "0".into(),
        ..0.0995 => format!("{value:.3}"),
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        ..99_999.5 => format!("{value:.0}"),
        _ => format!("{value:.0e}"),
    }
}
