use pcgm::internal::{FieldType, Job, OPTIONS};

use crate::{neutral, wrapped};

pub fn options(what: &str) -> String {
    match what {
        "options" => {
            let head = "| Name | Takes | Default | Meaning |\n|---|---|---|---|\n".to_owned();
            OPTIONS.iter().fold(head, |table, spec| {
                let (name, takes) = (spec.name, spec.kind.describe());
                table + &format!("| `{name}` | {takes} | {} | {} |\n", spec.default, spec.help)
            })
        }
        "jobs" => Job::ALL.iter().fold("| Job | Also reads |\n|---|---|\n".into(), |table, job| {
            let own = job.options().filter(|spec| spec.jobs.len() < Job::ALL.len());
            let names: Vec<_> = own.map(|spec| format!("`{}`", spec.name)).collect();
            let names = if names.is_empty() { "no other".into() } else { names.join(", ") };
            table + &format!("| `{job}` | {names} |\n")
        }),
        _ => panic!("unknown part {what}"),
    }
}

pub fn results(_: &str) -> String {
    let mut text = String::new();
    for schema in crate::results() {
        text += &format!("\n## {}\n\n{}\n", schema.name, wrapped(schema.help, "", ""));
        text += "| Field | Meaning |\n|---|---|\n";
        for field in schema.fields {
            let link = match &field.kind {
                FieldType::Part(part) | FieldType::Parts(part) => {
                    format!(" See [{}](#{}).", part.name, part.name.to_lowercase())
                }
                FieldType::Choice(_, names) => format!(" One of {}.", names.join(", ")),
                _ => String::new(),
            };
            text += &format!("| `{}` | {}{link} |\n", field.name, neutral(field.help));
        }
    }
    text
}
