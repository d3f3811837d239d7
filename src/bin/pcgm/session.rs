//! What every command has: its options, a progress bar, and a way to be interrupted.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pcgm::internal::{FileSet, OPTIONS, OptionKind, require_writable};
use pcgm::{
    Error, Matrix, Mesh, OptionValue, Options, Progress, RepairReport, Result, Run, StopReason,
};
use serde_json::Value;

use crate::arguments::{BY_NAME, by_name};
use crate::numbers;

/// The exit status that shells give a process ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;
const BAR_STEPS: f64 = 100_000.0;

/// What a command has to say.
pub struct Report {
    pub text: String,
    pub json: Value,
    /// What went wrong without ending the command.
    pub failures: Vec<String>,
}

pub struct Session<'a> {
    pub arguments: &'a ArgMatches,
    /// The files that options were read from.
    option_files: Vec<PathBuf>,
    options: Options,
    bar: ProgressBar,
    started: Instant,
}

impl<'a> Session<'a> {
    pub fn begin(arguments: &'a ArgMatches) -> Result<Self> {
        let (mut options, mut option_files) = (Options::default(), Vec::new());
        let mut descriptors = [None, None];
        for spec in OPTIONS {
            if let Ok(Some(text)) = arguments.try_get_one::<String>(spec.name) {
                options.set(spec.name, OptionValue::Text(text.clone()))?;
            } else if let Ok(Some(numbers)) = arguments.try_get_many::<f64>(spec.name) {
                let row = Matrix::from_vec(1, numbers.len(), numbers.copied().collect())?;
                options.set(spec.name, OptionValue::Matrix(row))?;
            } else if let Ok(Some(path)) = arguments.try_get_one::<PathBuf>(spec.name) {
                option_files.push(path.clone());
                let value = match spec.kind {
                    OptionKind::Pairs | OptionKind::Candidates => {
                        OptionValue::Pairs(numbers::read_pairs(path)?)
                    }
                    OptionKind::Map => OptionValue::Map(numbers::read_map(path)?),
                    _ if !spec.name.ends_with("descriptors") => {
                        OptionValue::Matrix(numbers::read_matrix(path)?)
                    }
                    _ => {
                        let side = usize::from(spec.name == "target_descriptors");
                        descriptors[side] = Some(numbers::read_features(path)?);
                        continue;
                    }
                };
                options.set(spec.name, value)?;
            }
        }
        numbers::set_descriptors(&mut options, descriptors)?;
        let cancel = options.cancel.clone();
        // Without a handler Ctrl-C still ends the process, only less tidily.
        _ = ctrlc::set_handler(move || match cancel.is_cancelled() {
            true => std::process::exit(INTERRUPTED.into()),
            false => cancel.cancel(),
        });
        // The bar draws itself only if standard error is a terminal.
        let style = ProgressStyle::with_template("{msg:20} {wide_bar} {percent:>3}%, {eta} left");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_finish(ProgressFinish::AndClear);
        let bar = bar.with_style(style.expect("the template is valid"));
        Ok(Self { arguments, option_files, options, bar, started: Instant::now() })
    }

    /// The options for a call that takes the bar from `from` to `to`, with the time that is left.
    pub fn options(&self, from: f64, to: f64) -> Options {
        let bar = self.bar.clone();
        let progress = move |Progress { stage, fraction }| {
            bar.set_message(stage);
            bar.set_position(((from + fraction * (to - from)) * BAR_STEPS) as u64);
            true
        };
        let time_limit = self.options.time_limit.map(|limit| (limit - self.seconds()).max(0.0));
        Options { time_limit, progress: Some(Arc::new(progress)), ..self.options.clone() }
    }

    /// The limits for drawing. The time limit is for the search: what it found is still drawn.
    pub fn drawing(&self) -> Result<Run> {
        let run = Options { time_limit: None, ..self.options(1.0, 1.0) }.begin()?;
        run.report("drawing", 0.0);
        Ok(run)
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// Fails after Ctrl-C, so that a rough result does not replace the files of an earlier run.
    pub fn require_uninterrupted(&self) -> Result<()> {
        match self.options.cancel.is_cancelled() {
            true => Err(Error::Stopped(StopReason::Cancelled)),
            false => Ok(()),
        }
    }

    /// `files`, and those that options were read from.
    pub fn inputs<'b>(&'b self, files: impl IntoIterator<Item = &'b Path>) -> FileSet {
        FileSet::new(self.option_files.iter().map(PathBuf::as_path).chain(files))
    }

    /// Fails if one of `outputs` is an input or another output, or cannot be written.
    pub fn check_outputs(&self, outputs: &[&Path], inputs: &[&Path]) -> Result<()> {
        self.inputs(inputs.iter().copied()).require_apart(outputs)?;
        require_writable(outputs)
    }

    /// The values of the argument `name`, if the command has it.
    pub fn paths(&self, name: &str) -> Vec<&'a Path> {
        let paths = self.arguments.try_get_many::<PathBuf>(name).unwrap_or_default();
        paths.unwrap_or_default().map(PathBuf::as_path).collect()
    }

    /// The files of the options that name nodes.
    pub fn named_paths(&self) -> Vec<&'a Path> {
        BY_NAME.iter().flat_map(|(name, _)| self.paths(&by_name(name))).collect()
    }

    /// The paths SOURCE and TARGET.
    pub fn pair_paths(&self) -> [&'a Path; 2] {
        ["source", "target"].map(|name| self.paths(name)[0])
    }

    pub fn read_pair(&self) -> Result<[Mesh; 2]> {
        let run = self.options(0.0, 0.0).begin()?;
        run.report("reading", 0.0);
        let [source, target] = self.pair_paths();
        Ok([pcgm::io::read_mesh_within(source, &run)?, pcgm::io::read_mesh_within(target, &run)?])
    }
}

/// How long a search took, and whether it was cut short.
pub fn duration(seconds: f64, stop_reason: StopReason) -> String {
    match stop_reason {
        StopReason::Converged => format!("in {seconds:.2} s"),
        _ => format!("in {seconds:.2} s, cut short by the time limit"),
    }
}

/// A line of a report for each of `outputs`.
pub fn wrote(outputs: &[&Path]) -> String {
    outputs.iter().map(|path| format!("wrote       {}\n", path.display())).collect()
}

pub fn repairs_as_json(report: &RepairReport) -> Value {
    report.counts().into_iter().collect()
}
