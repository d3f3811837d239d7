//! The command line's grammar. The flags for options come from the library's table.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use pcgm::internal::{Job, OPTIONS, OptionKind, OptionSpec};

/// The options that name vertices of the user's own shapes, or say how those relate.
const ONE_PAIR: &[&str] =
    &["part_to_whole", "landmarks", "start", "source_descriptors", "target_descriptors"];

/// The options whose files name nodes, in the commands on graphs.
pub const BY_NAME: [(&str, &str); 7] = [
    ("fixed", "Pairs that the map must hold: a source's name and a target's on each line"),
    ("candidates", "The only pairs that may be matched, in the same form"),
    ("start", "Pairs to start from, in the same form"),
    ("source_descriptors", "A line for each source node: its name and its features"),
    ("target_descriptors", "The same for the target"),
    ("source_labels", "A line for each source node: its name and its label"),
    ("target_labels", "The same for the target"),
];

/// The argument that holds the file of such an option.
pub fn by_name(option: &str) -> String {
    format!("{option}_by_name")
}

pub fn command() -> Command {
    Command::new("pcgm")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            demo(),
            matching(),
            align(),
            label(),
            graphs(),
            coupling(),
            labelled(
                "edit-distance",
                "Find the cheapest edits from one graph to another",
                Job::EditDistance,
            )
            .visible_alias("ged"),
            labelled(
                "common-subgraph",
                "Find the most edges that two graphs have in common",
                Job::CommonSubgraph,
            ),
            solve(),
            distances(),
            concavity(),
            collection(),
            transfer(),
        ])
}

fn demo() -> Command {
    let about = "Match a built-in creature in two poses, and print the error";
    subcommand("demo", about, &[Job::MatchShapes], ONE_PAIR).args(match_outputs())
}

fn matching() -> Command {
    let about = "Find where each vertex of one shape lies on another";
    // Without any of these, the work would be for nothing.
    let others = ["picture", "ply", "reverse", "barycentric", "remeshed", "textured", "json"];
    let textured = file("textured", "FILE", "Write the source with the target's colours or UVs");
    let command = subcommand("match", about, &[Job::MatchShapes], &[]).args(meshes()).arg(textured);
    command.args(match_outputs()).mut_arg("out", |out| out.required_unless_present_any(others))
}

fn match_outputs() -> [Arg; 8] {
    let show = Arg::new("show").long("show").value_name("WHAT").default_value("map");
    let up = Arg::new("up").long("up").value_name("AXIS").allow_hyphen_values(true);
    [
        file("out", "MAP", "Write each source vertex's target vertex, counted from 0, one a line"),
        file("picture", "FILE.png", "Draw the target's checkerboard on both shapes"),
        show.value_parser(["map", "confidence"])
            .help("What colours the picture and the files of --ply"),
        up.value_parser(["x", "y", "z", "-x", "-y", "-z"])
            .help("Which way is up in both files, for the picture [default: guessed]"),
        file("ply", "FILE.ply", "Write the source and the target in matching colours")
            .num_args(2)
            .value_names(["SOURCE.ply", "TARGET.ply"]),
        file("reverse", "MAP", "Write the map from the target to the source"),
        file("barycentric", "FILE", "Write each source vertex's target triangle and three weights"),
        file("remeshed", "FILE", "Write the source's connectivity on the target's surface"),
    ]
}

fn align() -> Command {
    let about = "Find the motion that lays one scan on another, or many in one frame";
    let files = "A source and a target, or any other number of scans or folders of them: OFF, OBJ, PLY, STL, PCD or XYZ";
    subcommand("align", about, &[Job::AlignScans, Job::AlignManyScans], &[]).args([
        path("files", "FILE", files).num_args(1..).required(true),
        file("out", "FILE.ply", "Write the source, moved; of many, the largest group as one cloud"),
        file("transform", "FILE", "Write each 4×4 matrix, a row on each line"),
        file(
            "picture",
            "FILE.png",
            "Draw those scans together, the first in orange and the second in blue",
        ),
    ])
}

fn label() -> Command {
    let about = "Give the nodes of many matrices, networks or point sets common labels";
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    subcommand("label", about, &[Job::MatchManyGraphs, Job::MatchManyPoints], &[]).args([
        path("files", "FILE", "Square tables of numbers").num_args(1..).required(true),
        flag("points").conflicts_with("graphs").help("The files have a row for each point"),
        flag("graphs").help("The files are edge lists or Matrix Market files"),
        directed().requires("graphs"),
        file("out", "FILE", "Write a line \"file node label confidence\" for each labelled node")
            .required_unless_present("json"),
    ])
}

fn concavity() -> Command {
    let about = "Tell how concave the energy of two shapes is, for each kernel";
    let dimension = Arg::new("dimension")
        .long("dimension")
        .value_name("N")
        .default_value("1")
        .value_parser(value_parser!(usize))
        .help("The dimension of the subspaces that are bounded");
    subcommand(
        "concavity",
        about,
        &[Job::SampleKernel, Job::ConvexityBound],
        &["source_weights", "target_weights", "mass"],
    )
    .args(meshes())
    .arg(dimension)
}

fn collection() -> Command {
    let about = "Match all pairs of some shapes, and plot their shape space";
    let part = Arg::new("part").long("part").value_name("I/N").value_parser(part);
    subcommand("collection", about, &[Job::MatchCollection], &[]).args([
        path("files", "FILE", "Meshes, or folders of them").num_args(1..).required(true),
        file("out", "DIR", "The folder for the results, and for the pairs that a later run reuses")
            .required(true),
        file("labels", "FILE.csv", "A table with the columns name, group and time, for the plot"),
        file("template", "FILE", "The mesh whose samples become the corresponding points"),
        part.help("Only compute and keep the I-th of N shares of the pairs, counted from 1"),
    ])
}

fn transfer() -> Command {
    let template =
        file("template", "MESH", "A mesh and its landmarks; give it once for each template")
            .num_args(2)
            .value_names(["MESH", "LANDMARKS"])
            .action(ArgAction::Append);
    let formats = pcgm::io::LANDMARK_FORMATS;
    let format = Arg::new("format").long("format").value_parser(formats).default_value(formats[0]);
    let about = "Carry landmarks from templates to other shapes";
    subcommand("transfer", about, &[Job::TransferLandmarks], &[]).args([
        path("targets", "TARGET", "Meshes, or folders of them").num_args(1..).required(true),
        template.required(true),
        file("out", "DIR", "The folder for each target's landmarks; a later run goes on from it")
            .required(true),
        format.value_name("FORMAT").help("The format of the files that are written"),
    ])
}

fn graphs() -> Command {
    let files = [&["linear"][..], &BY_NAME.map(|(name, _)| name)].concat();
    let about = "Find which node of one network is which of another";
    subcommand("graphs", about, &[Job::MatchGraphs], &files).args(BY_NAME.map(named)).args([
        path("source", "A", "An edge list, or a Matrix Market file").required(true),
        path("target", "B", "Another").required(true),
        file("out", "MAP", "Write a line \"source target\" for each matched node")
            .required_unless_present_any(["confidence", "json"]),
        file("confidence", "FILE", "Write the same, with the probability that each pair is right"),
        directed(),
    ])
}

fn labelled(name: &'static str, about: &'static str, job: Job) -> Command {
    let by_name = [0, 2, 5, 6].map(|at| BY_NAME[at]);
    let left_out = [&["linear", "directed"][..], &by_name.map(|(name, _)| name)].concat();
    subcommand(name, about, &[job], &left_out).args(by_name.map(named)).args([
        path("source", "A", "An edge list or a Matrix Market file, whose weights are labels")
            .required(true),
        path("target", "B", "Another").required(true),
        file("out", "MAP", "Write a line \"source target\" for each matched node"),
        file("edits", "FILE", "Write a line for each edit: its kind, its cost, and its nodes"),
        directed(),
    ])
}

fn solve() -> Command {
    let about = "Solve a graph matching problem in a .dd file, or one of QAPLIB's";
    subcommand("solve", about, &[Job::SolveQuadratic], &["linear", "matching"]).args([
        path("file", "FILE", "A .dd file, or QAPLIB's .dat").required(true),
        file("out", "MAP", "Write each source's target, counted from 0, or -1"),
    ])
}

fn coupling() -> Command {
    let about = "Find a coupling of the weighted nodes of two matrices, point sets or networks";
    let by_name = [BY_NAME[0], BY_NAME[2]].map(named);
    let command =
        subcommand("gromov-wasserstein", about, &[Job::GromovWasserstein], &["fixed", "start"]);
    command.visible_alias("gw").args(by_name).args(as_graphs()).args([
        path("source", "A", "A square table of numbers, or with --metric a row for each point")
            .required(true),
        path("target", "B", "Another").required(true),
        file(
            "out",
            "FILE",
            "Write a line \"source target mass\" for each entry; rows count from 0",
        )
        .required_unless_present_any(["map", "project", "json"]),
        file(
            "map",
            "FILE",
            "Write a line \"source target\" for the target that gets most of each source",
        ),
        file(
            "project",
            "FILE",
            "Read a row for each target, and write for each source the mean of its targets' rows",
        )
        .num_args(2)
        .value_names(["VALUES", "OUT.csv"]),
    ])
}

fn distances() -> Command {
    let about = "Compare each two of many matrices, point sets or networks";
    subcommand("distances", about, &[Job::DistanceMatrix], &["directed"]).args(as_graphs()).args([
        path("files", "FILE", "Square tables of numbers, or with --metric points")
            .num_args(1..)
            .required(true),
        file("weights", "FILE", "For each of those, a file with the weights of its nodes")
            .num_args(1..),
        file("labels", "FILE", "For each graph, a file with the name and the label of each node")
            .num_args(1..)
            .requires("graphs"),
        file("out", "FILE.csv", "Write the matrix, in the order of the files")
            .required_unless_present("json"),
    ])
}

fn as_graphs() -> [Arg; 2] {
    let graphs =
        Arg::new("graphs").long("graphs").action(ArgAction::SetTrue).conflicts_with("metric");
    [graphs.help("The files are edge lists or Matrix Market files"), directed().requires("graphs")]
}

fn directed() -> Arg {
    let directed = Arg::new("directed").long("directed").action(ArgAction::SetTrue);
    directed.help("An edge of a list runs only from its first node to its second")
}

/// The flag of an option in [`BY_NAME`].
fn named((name, help): (&'static str, &'static str)) -> Arg {
    file(name, "FILE", help)
        .id(by_name(name))
        .long(name.replace('_', "-"))
        .alias(name)
        .help_heading("Method")
}

fn meshes() -> [Arg; 2] {
    let help = "A mesh or a point cloud: OFF, OBJ, PLY, STL, PCD or XYZ";
    [path("source", "SOURCE", help), path("target", "TARGET", "Another")].map(|x| x.required(true))
}

/// It has a flag for each option that one of `jobs` reads, but for those that are `left_out`.
fn subcommand(name: &'static str, about: &'static str, jobs: &[Job], left_out: &[&str]) -> Command {
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).display_order(900);
    let read = OPTIONS.iter().filter(|spec| jobs.iter().any(|job| spec.jobs.contains(job)));
    Command::new(name)
        .about(about)
        .arg(json.help("Print the result as one JSON object"))
        .args(read.filter(|spec| !left_out.contains(&spec.name)).map(flag))
}

fn flag(spec: &'static OptionSpec) -> Arg {
    let flag = Arg::new(spec.name)
        .long(spec.name.replace('_', "-"))
        .alias(spec.name)
        .help_heading("Method");
    let flag = flag.help(format!("{} [default: {}]", spec.help, spec.default));
    match spec.kind {
        _ if spec.name == "edit_costs" => {
            flag.value_name("N,N,N,N").value_delimiter(',').value_parser(value_parser!(f64))
        }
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
