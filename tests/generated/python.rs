use pcgm::internal::{Entry, FieldType, Job, OPTIONS, OptionKind, OptionSpec};

use crate::{REPORT, WIDTH, result, wrapped};

fn is_common(spec: &OptionSpec) -> bool {
    spec.jobs.len() == Job::ALL.len()
}

pub fn options(what: &str) -> String {
    let members = |keeps: &dyn Fn(&OptionSpec) -> bool| -> String {
        let kept = OPTIONS.iter().filter(|spec| keeps(spec));
        kept.map(|spec| format!("    {}: {} | None\n", spec.name, option_type(spec))).collect()
    };
    match what {
        "choices" => OPTIONS.iter().filter_map(choice).collect(),
        "options of every job" => members(&is_common),
        "all other options" => members(&|spec| !is_common(spec)),
        "options of each job" => Job::ALL.iter().fold(String::new(), |text, job| {
            // These two take it as an argument of its own.
            let has_start = matches!(job, Job::FrankWolfe | Job::ConcaveSearch);
            let own = members(&|spec| {
                spec.jobs.contains(job) && !is_common(spec) && !(has_start && spec.name == "start")
            });
            match own.is_empty() {
                true => text,
                false => {
                    format!("{text}class {job:?}Options(CommonOptions, total=False):\n{own}\n\n")
                }
            }
        }),
        _ => panic!("unknown part {what}"),
    }
}

fn choice(spec: &OptionSpec) -> Option<String> {
    let OptionKind::Choice(name, values) = spec.kind else { return None };
    let auto = (spec.default == "auto" && !values.contains(&"auto")).then_some(&"auto");
    let values: Vec<_> = auto.into_iter().chain(values).map(|value| format!("{value:?}")).collect();
    let line = format!("{name}: TypeAlias = Literal[{}]\n", values.join(", "));
    Some(match line.len() <= WIDTH {
        true => line,
        false => format!("{name}: TypeAlias = Literal[\n    {},\n]\n", values.join(",\n    ")),
    })
}

fn option_type(spec: &OptionSpec) -> &'static str {
    match spec.kind {
        // Programs loop over kernels, whose names are then plain strings.
        OptionKind::Choice("Kernel", _) => "Kernel | str",
        OptionKind::Choice(name, _) => name,
        OptionKind::Count | OptionKind::Seed => "int",
        OptionKind::Number => "float",
        OptionKind::Flag => "bool",
        OptionKind::Matrix if spec.name.ends_with("_labels") => "ArrayLike | Sequence[object]",
        OptionKind::Matrix if ["node_costs", "edge_costs"].contains(&spec.name) => "CostTable",
        OptionKind::Matrix => "MatrixLike",
        OptionKind::Pairs | OptionKind::Map => "ArrayLike",
        OptionKind::Candidates => "ArrayLike | Sequence[object]",
    }
}

pub fn results(name: &str) -> String {
    let schema = result(name);
    let mut text = wrapped(schema.help, "    \"\"\"", "    ") + "\n    Attributes:\n";
    for field in &schema.fields {
        text += &wrapped(&format!("{}: {}", field.name, field.help), "        ", "            ");
    }
    text += "    \"\"\"\n\n";
    for field in &schema.fields {
        text += &format!("    {}: {}\n", field.name, field_type(&field.kind));
    }
    text
}

fn field_type(kind: &FieldType) -> String {
    match kind {
        FieldType::Scalar(Entry::Real) => "float".into(),
        FieldType::Scalar(Entry::Flag) => "bool".into(),
        FieldType::Scalar(_) => "int".into(),
        FieldType::Lists(of) => format!("list[{}]", field_type(&FieldType::Vector(*of))),
        FieldType::Matrices => "Reals".into(),
        FieldType::Vector(of) | FieldType::Rows(of, _) | FieldType::Matrix(of) => match of {
            Entry::Real => "Reals",
            Entry::Count => "Counts",
            Entry::Index => "Indices",
            Entry::Flag => "Flags",
            Entry::Byte => "bytes",
        }
        .into(),
        FieldType::Choice(name, _) => (*name).into(),
        FieldType::Part(schema) if schema.name == REPORT => "dict[str, int]".into(),
        FieldType::Parts(schema) if schema.name == REPORT => "dict[str, Counts]".into(),
        FieldType::Part(schema) => schema.name.into(),
        FieldType::Parts(schema) => format!("list[{}]", schema.name),
    }
}
