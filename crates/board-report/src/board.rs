//! The report's board, with its views and controls.

use board_draw::{MANY_JUMPS, MAX_DRAWN, Picture};
use maud::{Markup, PreEscaped, html};

use crate::findings::Findings;
use crate::prose::note;

pub(crate) fn section(Findings { board, analysis, .. }: &Findings, can_play: bool) -> Markup {
    let (squares, is_drawn) = (&analysis.tables.squares, board.size().0 <= MAX_DRAWN);
    let route = &analysis.route;
    let picture = Picture::new(board)
        .untitled()
        .route_of_faces(route.iter().copied())
        .heat("Landings in a game", squares.iter().map(|s| (s.square, s.landings)))
        .heat("Rolls left after landing", squares.iter().map(|s| (s.square, s.rolls_after_landing)))
        .traps(&analysis.traps)
        .notes(squares.iter().map(|s| (s.square, note(board, s))));
    let views = [
        (
            "plain",
            "Board",
            "Point at a square, tap it, or use the arrow keys for its figures.",
            true,
        ),
        (
            "route",
            "Quickest route",
            "Each purple tile shows a roll, on the square where it lands.",
            !route.is_empty(),
        ),
        (
            "visits",
            "Landings",
            "How many of one player’s rolls land on each square, in an average game.",
            !squares.is_empty(),
        ),
        (
            "left",
            "Rolls left",
            "How many more rolls one player needs on average, after landing on each square.",
            !squares.is_empty(),
        ),
    ];
    let views: Vec<_> = views.into_iter().filter(|view| view.3 && is_drawn).collect();
    let jumps = board.snakes_and_ladders().len();
    html! {
        section #board {
            h2 { "The board" }
            @for (id, label, ..) in &views {
                input type="radio" name="view" id={"view-" (id)} checked[*id == "plain"];
                label.chip for={"view-" (id)} { (label) }
            }
            @if is_drawn && jumps > 0 {
                input #hide-jumps type="checkbox" checked[jumps > MANY_JUMPS];
                label.chip for="hide-jumps" { "Hide jumps" }
            }
            figure.wide[board.size().0 > 150 && is_drawn] {
                figcaption { @for (id, _, caption, _) in &views { span class={"for-" (id)} { (caption) } } }
                @if is_drawn {
                    p.controls {
                        button #zoom-out aria-label="Zoom out" { "−" }
                        button #zoom-in aria-label="Zoom in" { "+" }
                        button #zoom-fit { "Fit" }
                        @if can_play { button #roll { "Roll" } output #move { "Roll to play a game alone." } }
                    }
                }
                div.picture tabindex=[is_drawn.then_some(0)] role="group" aria-label="The board" { (PreEscaped(picture.to_svg())) }
                div #readout role="status" {}
            }
        }
    }
}
