//! Where answers go: standard output, or a file that is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use board_core::printable;
use serde::Serialize;
use tempfile::{Builder, SpooledTempFile};

use crate::failure::Failure;

/// Output is held back until there is this much, so a short run that fails prints nothing.
const HELD_BYTES: usize = 64 << 10;

/// Dropping an `Output` without [`finish`](Self::finish) discards whatever it still holds.
pub struct Output {
    held: Vec<u8>,
    /// The file to write, and its content so far in a temporary file that has no name.
    file: Option<(PathBuf, SpooledTempFile)>,
}

impl Output {
    pub fn new(path: Option<&Path>) -> Result<Output, Failure> {
        let path = path.filter(|&path| path != "-");
        // A mistyped folder should not cost a long computation.
        if let Some(path) = path.filter(|&path| path.is_dir() || !folder(path).is_dir()) {
            let cause = if path.is_dir() { "it is a folder" } else { "its folder does not exist" };
            return Err(cannot_write(path, cause));
        }
        Ok(Output {
            held: Vec::new(),
            file: path.map(|path| (path.into(), SpooledTempFile::new(16 << 20))),
        })
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn is_screen(&self) -> bool {
        !self.is_file() && io::stdout().is_terminal()
    }

    /// Writes a value as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.held, value)?;
        self.write_all(b"\n")
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.pass_on()?;
        match self.file {
            Some((path, content)) => {
                replace(&path, content).map_err(|error| cannot_write(&path, error))
            }
            None => Ok(io::stdout().flush()?),
        }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        match &mut self.file {
            Some((_, content)) => content.write_all(&self.held)?,
            None => io::stdout().write_all(&self.held)?,
        }
        self.held.clear();
        Ok(())
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend_from_slice(bytes);
        // Only whole lines go out, so that a failure never leaves half an answer.
        if self.held.len() > HELD_BYTES && bytes.ends_with(b"\n") {
            self.pass_on()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on()
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Refused(format!("cannot write {}: {cause}", printable(&path.to_string_lossy())))
}

/// Writes beside the file and then renames, so that no reader ever sees part of it.
fn replace(path: &Path, mut content: SpooledTempFile) -> io::Result<()> {
    content.rewind()?;
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe is written to, not replaced.
        return io::copy(&mut content, &mut File::create(path)?).map(drop);
    }
    let path = if existing.is_some() { fs::canonicalize(path)? } else { path.into() };
    let mut beside = Builder::new().make_in(folder(&path), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        beside.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(&mut content, &mut beside)?;
    beside.as_file().sync_all()?;
    beside.persist(&path).map(drop).map_err(|failure| failure.error)
}
