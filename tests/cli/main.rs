//! The `pcgm` command, run as a user runs it.
#![cfg(feature = "cli")]

mod align;
mod carrying;
mod collection;
mod concavity;
mod couplings;
mod edits;
mod graphs;
mod killing;
mod many;
mod matching;
mod outputs;
mod stored;
mod transfer;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use pcgm::{Creature, Mesh, creature};
use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder that commands run in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the creature as a.off and b.off.
    fn with_pair() -> (Self, Creature) {
        let (desk, pair) = (Self::new(), creature(2400).unwrap());
        desk.save("a.off", &pair.source);
        desk.save("b.off", &pair.target);
        (desk, pair)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file below `folder`, by its path from there.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut all = BTreeMap::new();
        for name in self.names(folder) {
            let path = format!("{folder}/{name}");
            match fs::read(self.path(&path)) {
                Ok(bytes) => _ = all.insert(name, bytes),
                Err(_) => all.extend(
                    self.files(&path)
                        .into_iter()
                        .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
                ),
            }
        }
        all
    }

    /// What lies directly in `folder`, in order.
    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|x| x.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn copy(&self, from: &str, to: &str) {
        self.files(from)
            .iter()
            .for_each(|(name, bytes)| self.write(&format!("{to}/{name}"), bytes));
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// The notices of a command that succeeds, a line for each.
    #[track_caller]
    fn notices(&self, line: &str) -> String {
        let notices: Vec<String> =
            serde_json::from_value(self.json(line)["notices"].take()).unwrap();
        notices.join("\n").replace('\\', "/")
    }

    fn save(&self, name: &str, Mesh { vertices, faces }: &Mesh) {
        let mut text = format!("OFF\n{} {} 0\n", vertices.len(), faces.len());
        text.extend(vertices.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")));
        text.extend(faces.iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n")));
        self.write(name, text);
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pcgm"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// The output of a command that succeeds, and shows no progress bar off a terminal.
    #[track_caller]
    fn text(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            (String::from_utf8_lossy(&output.stderr).as_ref(), output.status.code()),
            ("", Some(0))
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, words: &str) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(words),
            "{line}: {message}"
        );
    }
}
