//! `snl chain`

mod description;
mod json;

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal};
use std::path::PathBuf;

use markov_exact::{Arithmetic, NamedChain, Question};
use markov_files::{Format, Options};
use same_file::Handle;
use snl_base::{clipped, printable};

use crate::failure::Failure;
use crate::flags::OutputFlag;
use crate::input;
use crate::output::Output;
use crate::progress_bar::Bar;
use description::Description;

/// The most states that a sentence names.
const NAMED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// A matrix, rows of from,to,probability, a DRN or a .tra file; - for standard input
    file: Option<PathBuf>,
    /// Begin here [default: the file's initial state, or its first]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    from: Option<String>,
    /// End on reaching these [default: the absorbing states]
    #[arg(long, value_name = "LABEL|STATE,...", allow_hyphen_values = true)]
    target: Vec<String>,
    /// Also give the expected total of this reward
    #[arg(long, value_name = "NAME")]
    reward: Option<String>,
    /// Also give the variance of the steps
    #[arg(long)]
    variance: bool,
    /// Give figures for every state
    #[arg(long)]
    all: bool,
    /// Use floating point, which suits a chain of any size
    #[arg(long)]
    float: bool,
    /// Each column, not each row, holds the probabilities out of a state
    #[arg(long)]
    transpose: bool,
    /// Divide each row by its sum, as for counts or rounded figures
    #[arg(long)]
    normalize: bool,
    /// How to read the file: matrix, edges, drn or tra [default: by its content]
    #[arg(long)]
    format: Option<Format>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    to: OutputFlag,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let mut output = Output::new(self.to.output.as_deref())?;
        let (name, chain) = self.read()?;
        let question =
            self.question(&chain).map_err(|cause| Failure::Refused(format!("{name}: {cause}")))?;
        let answer = Bar::new().watch(|watch| chain.answer(&question, watch));
        let answer = answer.map_err(|error| match error {
            markov_exact::SolveError::BeyondFloats => {
                Failure::Refused(format!("{name}: {error}; leave out --float"))
            }
            error => Failure::about(&name, error),
        })?;
        match self.json {
            true => output.json(&json::as_json(&chain, &answer))?,
            false => Description { chain: &chain, question: &question, answer: &answer }
                .write(&mut output)?,
        }
        output.finish()
    }

    fn read(&self) -> Result<(String, NamedChain), Failure> {
        let path = self.file.as_deref().filter(|&path| path != "-");
        let name = path.map_or("standard input".into(), |path| printable(&path.to_string_lossy()));
        let cannot_read =
            |error: io::Error| Failure::Refused(format!("{name}: cannot read it: {error}"));
        let mut options = Options {
            format: self.format,
            transpose: self.transpose,
            normalize: self.normalize,
            labels: None,
        };
        if let Some(path) =
            path.filter(|path| path.extension().is_some_and(|e| e.eq_ignore_ascii_case("tra")))
        {
            options.format.get_or_insert(Format::Tra);
            options.labels = match std::fs::read_to_string(path.with_extension("lab")) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                labels => Some(labels.map_err(cannot_read)?),
            };
        }
        let file = match path {
            None if self.file.is_none() && io::stdin().is_terminal() => {
                return Err(Failure::Usage(
                    "no chain is given; name a file, or pipe one in".into(),
                ));
            }
            None => Handle::stdin(),
            Some(path) => File::open(path).and_then(Handle::from_file),
        };
        let file = file.map_err(cannot_read)?;
        self.to.output.iter().try_for_each(|output| input::keep_apart(&file, output))?;
        match markov_files::read(file.as_file(), &options) {
            Ok(chain) => Ok((name, chain)),
            Err(fault) => Err(Failure::ChainFault(name, fault)),
        }
    }

    fn question(&self, chain: &NamedChain) -> Result<Question, String> {
        let from = self.from.as_deref().map(|name| match states_called(chain, name)?[..] {
            [state] => Ok(state),
            _ => Err(format!("--from needs one state, and `{}` is not one", clipped(name))),
        });
        let mut targets = Vec::new();
        for list in &self.target {
            // A state's own name may hold a comma.
            let names = if chain.state(list).is_some() {
                vec![list.as_str()]
            } else {
                list.split(',').collect()
            };
            for name in names {
                targets.extend(states_called(chain, name.trim())?);
            }
        }
        targets.sort_unstable();
        targets.dedup();
        if let Some(reward) =
            self.reward.as_deref().filter(|&name| !chain.rewards().any(|known| known == name))
        {
            return Err(format!(
                "it has no reward `{}`{}",
                clipped(reward),
                known("rewards", chain.rewards())
            ));
        }
        Ok(Question {
            from: from.transpose()?,
            targets: (!self.target.is_empty()).then_some(targets),
            reward: self.reward.clone(),
            variance: self.variance,
            all: self.all,
            arithmetic: if self.float { Arithmetic::Float } else { Arithmetic::Exact },
        })
    }
}

/// The state with this name, or else the states with this label.
fn states_called(chain: &NamedChain, name: &str) -> Result<Vec<usize>, String> {
    let labelled =
        || chain.labels().find(|&(label, _)| label == name).map(|(_, states)| states.to_vec());
    chain.state(name).map(|state| vec![state]).or_else(labelled).ok_or_else(|| {
        let choices = match chain.labels().next() {
            Some(_) => known("labels", chain.labels().map(|(label, _)| label)),
            None => known("states", (0..chain.chain().states()).map(|state| chain.name(state))),
        };
        format!("it has no state or label `{}`{choices}", clipped(name))
    })
}

fn known(kind: &str, names: impl Iterator<Item = impl AsRef<str>>) -> String {
    let listed = some_of(names.map(|name| clipped(name.as_ref())));
    if listed.is_empty() { listed } else { format!("; its {kind} are {listed}") }
}

fn some_of(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = names.take(NAMED + 1).collect();
    names.iter_mut().skip(NAMED).for_each(|name| *name = "…".into());
    names.join(", ")
}
