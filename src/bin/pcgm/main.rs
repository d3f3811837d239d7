//! The `pcgm` command.

mod align;
mod arguments;
mod carrying;
mod collection;
mod concavity;
mod couplings;
mod doubt;
mod edits;
mod errors;
mod graphs;
mod labels;
mod many;
mod matching;
mod named;
mod node_labels;
mod numbers;
mod outputs;
mod session;
mod solve;
mod transfer;
mod transforms;
mod view;

use std::io::Write;
use std::process::ExitCode;

use pcgm::internal::{Author, Outputs};
use pcgm::io::Notices;
use pcgm::{Error, StopReason};
use session::{INTERRUPTED, Report, Session};

fn main() -> ExitCode {
    let arguments = arguments::command().get_matches();
    let (command, arguments) = arguments.subcommand().expect("a subcommand is required");
    let work = match command {
        "demo" => matching::demo,
        "match" => matching::files,
        "graphs" => graphs::files,
        "gromov-wasserstein" => couplings::coupling,
        "distances" => couplings::distances,
        "edit-distance" => edits::distance,
        "common-subgraph" => edits::subgraph,
        "solve" => solve::file,
        "label" => many::labels,
        "align" => align::scans,
        "concavity" => concavity::table,
        "transfer" => transfer::batch,
        _ => collection::study,
    };
    // The session ends, and takes its progress bar away, before anything is printed.
    let (notices, run) = (Notices::default(), || Session::begin(arguments).and_then(|x| work(&x)));
    let outcome = notices.watch(|| Outputs::of(Author::Command).write(run));
    let notices: Vec<_> = notices.take().iter().map(ToString::to_string).collect();
    if outcome.is_err() {
        notices.iter().for_each(|notice| eprintln!("pcgm: {notice}"));
    }
    let failures = match outcome {
        Ok(Report { text, mut json, failures }) => {
            let lines = notices.iter().map(|notice| format!("\nnote: {notice}"));
            let text = text.trim_end().to_owned() + &lines.collect::<String>();
            json["notices"] = notices.into();
            let output = if arguments.get_flag("json") { json.to_string() } else { text };
            // A reader that has left, such as `head`, is no failure.
            _ = writeln!(std::io::stdout(), "{output}");
            failures
        }
        Err(Error::Stopped(StopReason::Cancelled)) => {
            eprintln!("pcgm: interrupted");
            return ExitCode::from(INTERRUPTED);
        }
        Err(error) => vec![error.to_string()],
    };
    failures.iter().for_each(|failure| eprintln!("pcgm: {failure}"));
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
