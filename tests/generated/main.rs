//! The C header, and the parts of the C++ headers, the Python package and the manual that come from
//! the table of options and from the structs of the results.
//! `PCGM_WRITE=1 cargo test --release --test generated` rewrites them.
//!
//! Such a part lies between a comment "generated: WHAT" and a comment "end of generated".

mod cpp;
mod manual;
mod python;

use std::path::{Path, PathBuf};

use pcgm::internal::{FieldType, Recorded, Schema};

const WIDTH: usize = 100;
/// Every front end holds this one as counts by name.
const REPORT: &str = "RepairReport";

/// Every struct that a job returns, each followed by those in it.
fn results() -> Vec<Schema> {
    fn add(kind: &FieldType, all: &mut Vec<Schema>) {
        if let FieldType::Part(schema) | FieldType::Parts(schema) = kind
            && !all.contains(schema)
        {
            all.push(schema.clone());
            schema.fields.iter().for_each(|field| add(&field.kind, all));
        }
    }
    let returned = [
        pcgm::Match::field_type(),
        pcgm::PointMatch::field_type(),
        pcgm::Alignment::field_type(),
        pcgm::Labelling::field_type(),
        pcgm::ScanPoses::field_type(),
        pcgm::Coupling::field_type(),
        pcgm::EditPath::field_type(),
        pcgm::ShapeMatch::field_type(),
        pcgm::Collection::field_type(),
        pcgm::LandmarkTransfer::field_type(),
        pcgm::ConvexityBound::field_type(),
        pcgm::SampledKernel::field_type(),
        pcgm::Creature::field_type(),
    ];
    let mut all = Vec::new();
    returned.iter().for_each(|kind| add(kind, &mut all));
    all
}

fn result(name: &str) -> Schema {
    let found = results().into_iter().find(|schema| schema.name == name);
    found.unwrap_or_else(|| panic!("{name} is not among the results of tests/generated/main.rs"))
}

/// `help` as a language without Rust's constants says it.
fn neutral(help: &str) -> String {
    help.replace("[`UNMATCHED`](crate::UNMATCHED)", "-1").replace("`UNMATCHED`", "-1")
}

/// `text` in lines that start with `first`, and then with `further`.
fn wrapped(text: &str, first: &str, further: &str) -> String {
    let (mut lines, mut line) = (String::new(), first.to_owned());
    for word in neutral(text).split_whitespace() {
        if line.chars().count() + word.chars().count() > WIDTH {
            lines += &format!("{}\n", line.trim_end());
            line = further.to_owned();
        }
        line += &format!("{word} ");
    }
    format!("{lines}{}\n", line.trim_end())
}

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

fn read(file: &str) -> String {
    std::fs::read_to_string(path(file)).unwrap().replace("\r\n", "\n")
}

fn require(file: &str, new: &str) {
    if read(file) != new {
        let advice = "run `PCGM_WRITE=1 cargo test --release --test generated`";
        assert!(std::env::var_os("PCGM_WRITE").is_some(), "{file} is stale: {advice}");
        std::fs::write(path(file), new).unwrap();
    }
}

fn check(file: &str, generate: fn(&str) -> String) {
    let old = read(file);
    let (mut new, mut is_inside, mut parts) = (String::new(), false, 0);
    for line in old.split_inclusive('\n') {
        is_inside &= !line.contains("end of generated");
        if is_inside {
            continue;
        }
        new += line;
        if let Some((_, what)) = line.split_once("generated: ") {
            new += &generate(what.trim().trim_end_matches(" -->"));
            (is_inside, parts) = (true, parts + 1);
        }
    }
    assert!(parts > 0 && !is_inside, "{file} lacks a mark");
    require(file, &new);
}

#[test]
fn the_c_header_is_current() {
    let config = cbindgen::Config::from_file(path("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(path("src/ffi/mod.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    require("include/pcgm.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_cpp_types_are_current() {
    check("include/pcgm/options.hpp", cpp::options);
    check("include/pcgm/results.hpp", cpp::results);
}

#[test]
fn the_python_types_are_current() {
    check("bindings/python/pcgm/_options.py", python::options);
    check("bindings/python/pcgm/_results.py", python::results);
}

#[test]
fn the_manual_is_current() {
    check("docs/options.md", manual::options);
    check("docs/results.md", manual::results);
}
