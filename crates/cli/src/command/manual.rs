//! The commands that describe `snl` itself: `boards`, `schema`, `completions` and `man`.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Cli;
use crate::builtin::BUILTINS;
use crate::failure::Failure;
use crate::flags::OutputFlag;
use crate::output::Output;

#[derive(Args)]
pub struct BoardsArgs {
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    to: OutputFlag,
}

#[derive(Args)]
pub struct SchemaArgs {
    #[command(flatten)]
    to: OutputFlag,
}

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
    #[command(flatten)]
    to: OutputFlag,
}

#[derive(Args)]
pub struct ManArgs {
    /// A command [default: snl itself]
    command: Option<String>,
    #[command(flatten)]
    to: OutputFlag,
}

fn write(
    to: &OutputFlag,
    content: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut output = Output::new(to.output.as_deref())?;
    content(&mut output)?;
    output.finish()
}

impl BoardsArgs {
    pub fn run(self) -> Result<(), Failure> {
        write(&self.to, |out| {
            BUILTINS.iter().try_for_each(|board| match self.json {
                true => out.json(&serde_json::json!({"name": board.name, "about": board.about})),
                false => writeln!(out, "{:20}{}", board.name, board.about),
            })
        })
    }
}

impl SchemaArgs {
    pub fn run(self) -> Result<(), Failure> {
        write(&self.to, |out| writeln!(out, "{:#}", board_core::schema()))
    }
}

impl CompletionsArgs {
    pub fn run(self) -> Result<(), Failure> {
        // The generator panics on a failed write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "snl", &mut script);
        write(&self.to, |out| out.write_all(&script))
    }
}

impl ManArgs {
    pub fn run(self) -> Result<(), Failure> {
        let mut snl = Cli::command().disable_help_subcommand(true);
        snl.build();
        if let Some(name) = &self.command {
            let unknown =
                || Failure::Usage(format!("there is no command `{name}`; see `snl --help`"));
            let command = snl.find_subcommand(name).ok_or_else(unknown)?;
            return write(&self.to, |out| Man::new(command.clone()).render(out));
        }
        write(&self.to, |out| Man::new(snl).render(out))
    }
}
