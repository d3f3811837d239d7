//! What a release stored must open in every later one. Never regenerate these bytes.

use std::fs;
use std::path::Path;

use pcgm::io::resume_collection;
use pcgm::{Mesh, Options, match_collection, merge_pairs, read_mesh};

/// The record of the two tetrahedra below, as version 0.1.0 wrote it.
const VERSION_1: &str = "\
    7063676d7061697201000dd06c3e73ec7873e5f973c0f7dc1abecd76a3c0d98ecef01718f7e969f3c24f0ec2\
    f59001d89910722a28ab5cfa60d9b80e66e2ff26813f97d58fe669fbef3f44021b61c7c37fbfe395789ce4a9\
    a0bf0272edebc3207a3f082bf1368bf8ef3f03df8ffa2198a5bf0a91f19ee1d0a03f59f5b278d379a53f4884\
    74ed5df4ef3f4b4a09a95f2c793f0ee6a6584650893fc71843789999a4bf0400000001000300020004000000\
    010003000200768cf6c7886d0d78";

#[test]
fn a_pair_of_version_1_is_used_and_not_matched_again() {
    let tetrahedron = |height| Mesh {
        vertices: vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, height]],
        faces: vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]],
    };
    let byte = |at| u8::from_str_radix(&VERSION_1[at..at + 2], 16).unwrap();
    let bytes: Vec<u8> = (0..VERSION_1.len()).step_by(2).map(byte).collect();
    let options = Options { samples: Some(4), ..Options::default() };
    let found = merge_pairs(&[tetrahedron(4.0), tetrahedron(5.0)], &bytes, &options).unwrap();
    assert_eq!(found.computed, 0);
    assert_eq!(found.dissimilarity[(0, 1)].to_le_bytes(), bytes[crate::fuzz::DISTANCE..][..8]);
}

/// `stored/study` is from `pcgm collection shapes --out study` of version 0.1.0. The shapes are
/// noisy copies of a symmetric ring.
#[test]
fn a_folder_of_version_1_opens_whole_and_is_mended_where_it_was_mirrored_on_noise() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/collection/stored");
    let table = csv::Reader::from_path(stored.join("study/embedding.csv")).unwrap();
    assert!(table.into_records().any(|row| &row.unwrap()[3] == "1"), "some were mirrored");

    let read = |number| read_mesh(stored.join(format!("shapes/ring{number}.off"))).unwrap();
    let (meshes, folder) = ([0, 1, 2, 3, 4].map(read), tempfile::tempdir().unwrap());
    fs::copy(stored.join("study/pairs/all.v1.pairs"), folder.path().join("all.v1.pairs")).unwrap();
    let resumed = resume_collection(&meshes, &folder, &Options::default()).unwrap();
    assert!(resumed.computed == 0 && resumed.mended > 0);
    assert_eq!(resumed.mirrored, [false; 5]);

    // The stored node numbers still mean the same nodes.
    let fresh = match_collection(&meshes, &Options::default()).unwrap();
    for (i, j) in (0..5).flat_map(|i| (0..i).map(move |j| (i, j))) {
        assert!((resumed.dissimilarity[(i, j)] / fresh.dissimilarity[(i, j)] - 1.0).abs() < 0.05);
        let pairs = resumed.sample_pairs(i, j).unwrap();
        let gap = |&[a, b]: &[u32; 2]| {
            let [from, to] = [a, b].map(|vertex| meshes[0].vertices[vertex as usize]);
            (0..3).map(|axis| (from[axis] - to[axis]).powi(2)).sum::<f64>().sqrt()
        };
        // The rings are numbered alike, and 4,000 long.
        assert!(pairs.iter().map(gap).sum::<f64>() < 200.0 * pairs.len() as f64);
    }
}
