//! A run may be killed at any moment.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Desk;
use crate::outputs::{BATCH, STUDY, desk_with_rings, with_second_template};

const ROUNDS: usize = 3;
const KILLS: usize = 3;

/// Changes whenever a file comes, goes or is renamed.
fn activity(desk: &Desk) -> [Option<SystemTime>; 4] {
    ["out", "out/done", "out/pairs", "out/aligned"]
        .map(|folder| fs::metadata(desk.path(folder)).and_then(|about| about.modified()).ok())
}

/// Kills `line` once it has been seen to write `steps` times. Says whether it was still running.
fn kill_after(desk: &Desk, line: &str, mut steps: u32) -> bool {
    let mut seen = activity(desk);
    let mut child = desk.command(line).stdout(Stdio::null()).spawn().unwrap();
    while steps > 0 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(100));
        steps -= u32::from(std::mem::replace(&mut seen, activity(desk)) != seen);
    }
    child.kill().unwrap();
    !child.wait().unwrap().success()
}

/// `second` replaces the results of `first`, of which the user has changed those in `own`.
fn assert_kills_cost_nothing(first: &str, second: &str, own: [&str; 2], most_steps: u32) {
    let (start, mut random, mut kills) = (desk_with_rings(), ChaCha8Rng::seed_from_u64(1), 0);
    start.text(first);
    start.remove("bones/ring4.off");
    let own = own.map(|name| (format!("out/{name}"), format!("my {name}").into_bytes()));
    own.iter().for_each(|(name, bytes)| start.write(name, bytes));
    let mut inputs = start.files(".");
    inputs.retain(|name, _| !name.starts_with("out/"));
    let copy = || {
        let desk = Desk::new();
        desk.copy(start.0.path().to_str().unwrap(), ".");
        desk
    };
    let unbroken = copy();
    unbroken.text(second);
    for round in 0..ROUNDS {
        let desk = copy();
        for _ in 0..KILLS {
            kills += usize::from(kill_after(&desk, second, random.random_range(1..most_steps)));
            let now = desk.files(".");
            assert!(inputs.iter().all(|(name, bytes)| now[name] == *bytes));
            assert!(own.iter().all(|(_, bytes)| now.values().any(|file| file == bytes)));
        }
        desk.text(second);
        let (found, expected) = (desk.files("."), unbroken.files("."));
        assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
        found.iter().for_each(|(name, bytes)| assert!(expected[name] == *bytes, "{round}: {name}"));
    }
    assert!(kills > 0);
}

#[test]
fn a_killed_batch_ends_as_an_unbroken_one() {
    assert_kills_cost_nothing(
        BATCH,
        &with_second_template(BATCH),
        ["ring2.mrk.json", "spread.csv"],
        6,
    );
}

#[test]
fn a_killed_study_ends_as_an_unbroken_one() {
    let second = format!("{STUDY} --scale keep");
    assert_kills_cost_nothing(STUDY, &second, ["pca.csv", "aligned/ring2.ply"], 16);
}
