//! The C programs of tests/c and examples/c, against the libraries that cargo has just built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::header::exports;

fn library(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(name)
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let hint = "scripts/test installs what the tests need";
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; {hint}"));
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{command:?}: {}\n{out}{errors}", output.status);
    assert_eq!(errors, "", "the library prints nothing");
    out
}

fn compiler(cpp: bool) -> Command {
    let target = env!("PCGM_TARGET");
    let mut build = cc::Build::new();
    build.cpp(cpp).target(target).host(target).opt_level(1).debug(true).cargo_metadata(false);
    build.include("include").std(if cpp { "c++11" } else { "c99" });
    let mut command = build.get_compiler().to_command();
    command.args(["-Wall", "-Wextra", "-Werror", "-pedantic"]);
    command
}

/// Links `source` statically.
fn build(source: &str) -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.replace(['/', '.'], "-"));
    let mut command = compiler(false);
    command.arg(source).arg(library("libpcgm.a"));
    succeed(command.args(["-Wl,--gc-sections,-S", "-lpthread", "-lm", "-ldl", "-o"]).arg(&program));
    program
}

fn valgrind(program: &Path) -> Command {
    let mut command = Command::new("valgrind");
    // Rust keeps one handle for the main thread, by an inner pointer, which counts as "possible".
    let leaks =
        ["--errors-for-leak-kinds=definite,indirect", "--show-leak-kinds=definite,indirect"];
    command.args(["-q", "--error-exitcode=1", "--fair-sched=yes", "--leak-check=full"]);
    command.args(leaks).arg(program);
    command
}

#[test]
fn the_header_is_also_cpp11() {
    succeed(compiler(true).args(["-fsyntax-only", "-x", "c++", "include/pcgm.h"]));
}

#[test]
fn the_shared_library_exports_the_promised_functions_alone_under_its_soname() {
    let shared = library("libpcgm.so");
    let symbols = succeed(Command::new("nm").args(["-D", "--defined-only"]).arg(&shared));
    let names = symbols.lines().filter_map(|line| line.rsplit(' ').next());
    assert_eq!(BTreeSet::from_iter(names), exports());
    assert!(succeed(Command::new("readelf").arg("-d").arg(&shared)).contains("[libpcgm.so.0]"));
}

#[test]
fn every_job_is_clean_under_valgrind() {
    let folder = tempfile::tempdir().unwrap();
    succeed(valgrind(&build("tests/c/jobs.c")).current_dir(&folder));
}

#[test]
fn many_rounds_and_threads_leave_nothing_behind() {
    // Freed blocks that wait in malloc's cache would count as in use.
    let no_cache = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");
    succeed(Command::new(build("tests/c/rounds.c")).envs([no_cache]));
}

#[test]
fn a_plug_in_survives_unloading_and_forking() {
    succeed(Command::new(build("tests/c/plug_in.c")).arg(library("libpcgm.so")));
}
