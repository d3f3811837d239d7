use pcgm::internal::{Entry, FieldType, OPTIONS, OptionKind};

use crate::{result, wrapped};

fn enum_name(rust: &str) -> &str {
    if rust == "EnergyKind" { "Energy" } else { rust }
}

pub fn options(what: &str) -> String {
    match what {
        "choices" => OPTIONS.iter().filter_map(|spec| choice(spec.kind)).collect(),
        "options" => OPTIONS.iter().fold(String::new(), |text, spec| {
            let help = format!("{} Default: {}.", spec.help, spec.default);
            let member = format!("  {} {};\n", option_type(spec.kind), spec.name);
            text + &wrapped(&help, "  /// ", "  /// ") + &member
        }),
        "visits" => {
            let mut names: Vec<_> = OPTIONS.iter().map(|spec| spec.name).collect();
            names.sort_by_key(|&name| name != "memory_limit");
            names.iter().map(|name| format!("  visit(\"{name}\", options.{name});\n")).collect()
        }
        _ => panic!("unknown part {what}"),
    }
}

fn choice(kind: OptionKind) -> Option<String> {
    let OptionKind::Choice(name, values) = kind else { return None };
    // An empty optional stands for auto, which is a keyword.
    let values: Vec<_> = values.iter().copied().filter(|&value| value != "auto").collect();
    let (name, list, texts) = (enum_name(name), values.join(", "), values.join("\", \""));
    Some(format!(
        "enum class {name} {{ {list} }};\ninline Names names({name}) {{\n  return {{\"{texts}\"}};\n}}\n"
    ))
}

fn option_type(kind: OptionKind) -> String {
    let optional = |inner: &str| format!("std::optional<{inner}>");
    match kind {
        OptionKind::Choice(name, _) => optional(enum_name(name)),
        OptionKind::Count => optional("std::int64_t"),
        OptionKind::Seed => optional("std::uint64_t"),
        OptionKind::Number => optional("double"),
        OptionKind::Flag => optional("bool"),
        OptionKind::Matrix => optional("MatrixView"),
        OptionKind::Pairs => "Indices<Pair>".into(),
        OptionKind::Candidates => "Candidates".into(),
        OptionKind::Map => "Indices<Index>".into(),
    }
}

/// `what` is the name of a result, or "DERIVED beyond BASE".
pub fn results(what: &str) -> String {
    let (name, base) = what.split_once(" beyond ").map_or((what, None), |(a, b)| (a, Some(b)));
    let inherited = base.map_or(Vec::new(), |base| result(base).fields);
    let (mut members, mut visits) = (String::new(), String::new());
    for field in result(name).fields {
        if !inherited.iter().any(|other| other.name == field.name) {
            members += &wrapped(field.help, "  /// ", "  /// ");
            members += &format!("  {} {}{{}};\n", field_type(&field.kind), field.name);
        }
        visits += &format!("    visit(\"{0}\", {0});\n", field.name);
    }
    format!(
        "{members}\n  template <class Visitor> void for_each_field(Visitor visit) {{\n{visits}  }}\n"
    )
}

fn field_type(kind: &FieldType) -> String {
    let entry = |entry: &Entry| match entry {
        Entry::Real => "double",
        Entry::Count => "std::uint64_t",
        Entry::Index => "Index",
        Entry::Flag => "bool",
        Entry::Byte => "std::uint8_t",
    };
    match kind {
        FieldType::Scalar(of) => entry(of).into(),
        FieldType::Vector(of) => format!("std::vector<{}>", entry(of)),
        FieldType::Rows(of, length) => format!("std::vector<std::array<{}, {length}>>", entry(of)),
        FieldType::Lists(of) => format!("std::vector<std::vector<{}>>", entry(of)),
        FieldType::Matrices => "std::vector<Matrix<double>>".into(),
        FieldType::Matrix(of) => format!("Matrix<{}>", entry(of)),
        FieldType::Choice(name, _) => enum_name(name).into(),
        FieldType::Part(schema) => schema.name.into(),
        FieldType::Parts(schema) => format!("std::vector<{}>", schema.name),
    }
}
