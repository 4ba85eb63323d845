//! Timing a whole process, with its peak memory.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;
use wait4::Wait4;

/// A quick command is repeated for this long, and its best run counts.
const PATIENCE: Duration = Duration::from_millis(100);

/// Longer output is not an answer that anything here compares.
const MAX_OUTPUT: u64 = 4 << 20;

pub struct Run {
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

pub enum Outcome {
    Done(Run),
    Refused,
    TooSlow(Duration),
}

/// The best of one or more runs of a command, which is ended if it takes longer than `limit`.
pub fn time(command: &mut Command, input: Option<&Path>, limit: Duration) -> Result<Outcome> {
    let (began, mut best) = (Instant::now(), None::<Run>);
    loop {
        let run = match once(command, input, limit)? {
            Outcome::Done(run) => run,
            other => return Ok(other),
        };
        let run = best.take().filter(|best| best.seconds < run.seconds).unwrap_or(run);
        if began.elapsed() > PATIENCE {
            return Ok(Outcome::Done(run));
        }
        best = Some(run);
    }
}

fn once(command: &mut Command, input: Option<&Path>, limit: Duration) -> Result<Outcome> {
    let mut printed = tempfile::tempfile()?;
    command.stdin(input.map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from));
    command.stdout(printed.try_clone()?).stderr(Stdio::null());

    let (running, watched) = channel::<u32>();
    let watchdog = std::thread::spawn(move || {
        let Ok(id) = watched.recv() else { return false };
        let overran = watched.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
        overran && Command::new("kill").args(["-KILL", &id.to_string()]).status().is_ok()
    });
    let began = Instant::now();
    let child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    running.send(child.id())?;
    let usage = child.wait4()?;
    let seconds = began.elapsed().as_secs_f64();
    drop(running);

    if watchdog.join().unwrap_or(false) {
        return Ok(Outcome::TooSlow(limit));
    }
    if !usage.status.success() {
        return Ok(Outcome::Refused);
    }
    let mut output = String::new();
    if printed.metadata()?.len() <= MAX_OUTPUT {
        printed.rewind()?;
        printed.read_to_string(&mut output)?;
    }
    Ok(Outcome::Done(Run { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6, output }))
}

impl Run {
    /// What it printed, as JSON; null if that is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_default()
    }
}

impl Outcome {
    /// With the time that the program reported for its work alone, in place of the process's.
    pub fn by_its_own_clock(self) -> Outcome {
        let Outcome::Done(run) = self else { return self };
        run.json()["seconds"]
            .as_f64()
            .map_or(Outcome::Refused, |seconds| Outcome::Done(Run { seconds, ..run }))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Outcome::Done(run) => run.fmt(f),
            Outcome::Refused => f.write_str("refused"),
            Outcome::TooSlow(limit) => write!(f, "over {} s", limit.as_secs()),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.2} ms {:4.0} MB", 1e3 * self.seconds, self.megabytes)
    }
}
