//! The command line's grammar. The flags for options come from the library's table.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use pcgm::internal::{Job, OPTIONS, OptionKind, OptionSpec};

/// The options that name vertices of the user's own shapes, or say how those relate.
const ONE_PAIR: &[&str] =
    &["part_to_whole", "landmarks", "start", "source_descriptors", "target_descriptors"];

/// The options whose files name nodes, in `pcgm graphs`.
pub const BY_NAME: [(&str, &str); 5] = [
    ("fixed", "Pairs that the map must hold: a source's name and a target's on each line"),
    ("candidates", "The only pairs that may be matched, in the same form"),
    ("start", "Pairs to start from, in the same form"),
    ("source_descriptors", "A line for each source node: its name and its features"),
    ("target_descriptors", "The same for the target"),
];

/// The argument that holds the file of such an option.
pub fn by_name(option: &str) -> String {
    format!("{option}_by_name")
}

pub fn command() -> Command {
    let meshes = [
        path("source", "SOURCE", "A mesh or a point cloud: OFF, OBJ, PLY, STL, PCD or XYZ")
            .required(true),
        path("target", "TARGET", "Another").required(true),
    ];
    let out =
        file("out", "MAP", "Write each source vertex's target vertex, counted from 0, one a line");
    let views = [
        file("picture", "FILE.png", "Draw both shapes in matching colours"),
        file("ply", "FILE.ply", "Write the source and the target in matching colours")
            .num_args(2)
            .value_names(["SOURCE.ply", "TARGET.ply"]),
        file("reverse", "MAP", "Write the map from the target to the source"),
        file("barycentric", "FILE", "Write each source vertex's target triangle and three weights"),
    ];
    let demo =
        subcommand("demo", "Match a built-in creature in two poses, and print the error", |spec| {
            is_for(Job::MatchShapes, spec) && !ONE_PAIR.contains(&spec.name)
        })
        .arg(out.clone())
        .args(views.clone());
    let matching =
        subcommand("match", "Find where each vertex of one shape lies on another", |spec| {
            is_for(Job::MatchShapes, spec)
        })
        .args(meshes.clone())
        .arg(out.required(true))
        .args(views);
    let align =
        subcommand("align", "Find the rigid motion that lays one scan on another", |spec| {
            is_for(Job::AlignScans, spec)
        })
        .args(meshes.clone())
        .arg(file("out", "FILE.ply", "Write the source, moved onto the target"))
        .arg(file("transform", "FILE", "Write the 4×4 matrix, a row on each line"))
        .arg(file(
            "picture",
            "FILE.png",
            "Draw the moved source in orange, and the target in blue",
        ));
    let dimension = Arg::new("dimension").long("dimension").value_name("N").default_value("1");
    let concavity = subcommand(
        "concavity",
        "Tell how concave the energy of two shapes is, for each kernel",
        |spec| is_for(Job::SampleKernel, spec) || is_for(Job::ConvexityBound, spec),
    )
    .args(meshes)
    .arg(
        dimension
            .value_parser(value_parser!(usize))
            .help("The dimension of the subspaces that are bounded"),
    );
    let part = Arg::new("part").long("part").value_name("I/N").value_parser(part);
    let collection = subcommand(
        "collection",
        "Match all pairs of some shapes, and plot their shape space",
        |spec| is_for(Job::MatchCollection, spec),
    )
    .arg(path("files", "FILE", "Meshes, or folders of them").num_args(1..).required(true))
    .arg(
        file("out", "DIR", "The folder for the results, and for the pairs that a later run reuses")
            .required(true),
    )
    .arg(file("labels", "FILE.csv", "A table with the columns name, group and time, for the plot"))
    .arg(file("template", "FILE", "The mesh whose samples become the corresponding points"))
    .arg(part.help("Only compute and keep the I-th of N shares of the pairs, counted from 1"));
    Command::new("pcgm")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([demo, matching, align, graphs(), concavity, collection, transfer()])
}

fn transfer() -> Command {
    let template =
        file("template", "MESH", "A mesh and its landmarks; give it once for each template")
            .num_args(2)
            .value_names(["MESH", "LANDMARKS"])
            .action(ArgAction::Append);
    let formats = pcgm::io::LANDMARK_FORMATS;
    let format = Arg::new("format").long("format").value_parser(formats).default_value(formats[0]);
    subcommand("transfer", "Carry landmarks from templates to other shapes", |spec| {
        is_for(Job::TransferLandmarks, spec)
    })
    .arg(path("targets", "TARGET", "Meshes, or folders of them").num_args(1..).required(true))
    .arg(template.required(true))
    .arg(
        file("out", "DIR", "The folder for each target's landmarks; a later run goes on from it")
            .required(true),
    )
    .arg(format.value_name("FORMAT").help("The format of the files that are written"))
}

fn graphs() -> Command {
    let takes = |spec: &OptionSpec| {
        let is_file = spec.name == "linear" || BY_NAME.iter().any(|(name, _)| *name == spec.name);
        is_for(Job::MatchGraphs, spec) && !is_file
    };
    let named = |(name, help): (&'static str, &'static str)| {
        file(name, "FILE", help)
            .id(by_name(name))
            .long(name.replace('_', "-"))
            .alias(name)
            .help_heading("Method")
    };
    let directed = Arg::new("directed").long("directed").action(ArgAction::SetTrue);
    subcommand("graphs", "Find which node of one network is which of another", takes)
        .arg(path("source", "A", "An edge list, or a Matrix Market file").required(true))
        .arg(path("target", "B", "Another").required(true))
        .arg(
            file("out", "MAP", "Write a line \"source target\" for each matched node")
                .required(true),
        )
        .arg(file(
            "confidence",
            "FILE",
            "Write the same, with the probability that each pair is right",
        ))
        .arg(directed.help("An edge of a list runs only from its first node to its second"))
        .args(BY_NAME.map(named))
}

fn is_for(job: Job, spec: &OptionSpec) -> bool {
    spec.jobs.contains(&job)
}

fn subcommand(name: &'static str, about: &'static str, takes: fn(&OptionSpec) -> bool) -> Command {
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).display_order(900);
    Command::new(name)
        .about(about)
        .arg(json.help("Print the result as one JSON object"))
        .args(OPTIONS.iter().filter(|spec| takes(spec)).map(flag))
}

fn flag(spec: &'static OptionSpec) -> Arg {
    let flag = Arg::new(spec.name)
        .long(spec.name.replace('_', "-"))
        .alias(spec.name)
        .help_heading("Method");
    let flag = flag.help(format!("{} [default: {}]", spec.help, spec.default));
    match spec.kind {
        OptionKind::Choice(_, names) => flag.value_name(names.join("|")),
        OptionKind::Count | OptionKind::Seed => flag.value_name("N").allow_negative_numbers(true),
        OptionKind::Number => flag.value_name("NUMBER").allow_negative_numbers(true),
        OptionKind::Flag => flag.num_args(0).default_missing_value("true").action(ArgAction::Set),
        OptionKind::Matrix | OptionKind::Pairs | OptionKind::Candidates | OptionKind::Map => {
            flag.value_name("FILE").value_parser(value_parser!(PathBuf))
        }
    }
}

fn path(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name(value).help(help).value_parser(value_parser!(PathBuf))
}

fn file(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    path(name, value, help).long(name)
}

fn part(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    numbers.filter(|&(i, n)| 1 <= i && i <= n).ok_or("it must be like 2/8, from 1/N to N/N")
}
