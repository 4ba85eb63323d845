//! The progress bar, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use board_core::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::INTERRUPTED;

/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

static STOP: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C cancel the work in hand rather than end the program. A second one ends it.
pub fn catch_interrupt() {
    // Without the handler Ctrl-C still ends the program, only with no partial result.
    let _ = ctrlc::set_handler(|| {
        if STOP.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    });
}

/// Shows progress on standard error if that is a terminal. The bar is cleared when this is dropped.
pub struct Meter {
    began: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    pub fn new() -> Meter {
        Meter { began: io::stderr().is_terminal().then(Instant::now), bar: OnceLock::new() }
    }

    pub fn show(&self, progress: Progress) -> ControlFlow<()> {
        if self.began.is_some_and(|began| began.elapsed() > PATIENCE) {
            let bar = self.bar.get_or_init(|| {
                let style =
                    ProgressStyle::with_template("{msg:16} {wide_bar} {percent:>3}% {elapsed:>4}");
                let style = style.expect("the template is valid");
                ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
            });
            bar.update(|state| {
                state.set_len(progress.total);
                state.set_pos(progress.done);
            });
            bar.set_message(progress.stage);
        }
        if STOP.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Takes the bar off the screen while `write` runs.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}
