use std::fs;
use std::path::Path;
use std::sync::Arc;

use pcgm::internal::all_pairs;
use pcgm::io::resume_collection;
use pcgm::{Error, Options, Progress, match_collection, match_pairs, merge_pairs};

use crate::lumps::*;

fn files(folder: &Path) -> Vec<Vec<u8>> {
    fs::read_dir(folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn pairs_computed_apart_merge_into_the_same_result() {
    let (meshes, options) = (series(5), Options::default());
    let pairs = all_pairs(5).unwrap();
    let mut bytes = match_pairs(&meshes, &pairs[4..], &options).unwrap();
    // These know only their own two shapes, in the other order.
    for &[i, j] in &pairs[..5] {
        let two = [meshes[j as usize].clone(), meshes[i as usize].clone()];
        bytes.extend(match_pairs(&two, &[[1, 0]], &options).unwrap());
    }
    let merged = merge_pairs(&meshes, &bytes, &options).unwrap();
    assert_eq!(merged.computed, 0);
    assert_same(&merged, &match_collection(&meshes, &options).unwrap());
}

#[test]
fn a_stopped_run_goes_on_from_its_finished_pairs() {
    let (meshes, folders) = (series(8), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let unbroken = resume_collection(&meshes, &folders[0], &on_threads(2)).unwrap();

    let progress = Arc::new(|now: Progress| now.stage != "matching pairs");
    let stopping = Options { progress: Some(progress), ..on_threads(1) };
    assert!(matches!(resume_collection(&meshes, &folders[1], &stopping), Err(Error::Stopped(_))));
    // A kill may leave half a record.
    let part = fs::read_dir(&folders[1]).unwrap().next().unwrap().unwrap().path();
    let bytes = fs::read(&part).unwrap();
    fs::write(&part, [&bytes[..], &bytes[..300]].concat()).unwrap();

    let resumed = resume_collection(&meshes, &folders[1], &on_threads(1)).unwrap();
    assert!(0 < resumed.computed && resumed.computed < 28);
    assert_same(&resumed, &unbroken);
    assert_eq!(files(folders[0].path()), files(folders[1].path()));
}

#[test]
fn only_new_or_changed_things_are_computed() {
    let (mut meshes, folder) = (series(4), tempfile::tempdir().unwrap());
    let computed =
        |meshes: &[_], options| resume_collection(meshes, &folder, &options).unwrap().computed;
    assert_eq!(computed(&meshes[..3], Options::default()), 3);
    meshes.reverse();
    assert_eq!(computed(&meshes, on_threads(1)), 3);
    meshes[1].vertices[7][0] += 1e-9;
    assert_eq!(computed(&meshes, Options::default()), 3);
    let changes = [
        ("samples", "50"),
        ("mirror", "forbid"),
        ("scale", "keep"),
        ("kernel", "c31"),
        ("starts", "60"),
        ("start_size", "20"),
        ("seed", "1"),
    ];
    for (name, value) in changes {
        let mut options = Options::default();
        options.set(name, pcgm::OptionValue::Text(value.into())).unwrap();
        assert_eq!(computed(&meshes[..2], options), 1, "{name}");
    }
    assert_eq!(computed(&meshes, Options::default()), 0);
}

#[test]
fn damage_costs_only_the_record_that_it_hits() {
    let (meshes, options) = (series(3), Options::default());
    let whole = match_pairs(&meshes, &all_pairs(3).unwrap(), &options).unwrap();
    for at in [0, 8, 30, 100, 163, 500, whole.len() / 2] {
        let mut damaged = whole.clone();
        damaged[at] ^= 1;
        assert_eq!(merge_pairs(&meshes, &damaged, &options).unwrap().computed, 1, "byte {at}");
    }
}
