use std::borrow::Cow;

use pcgm::internal::{CollectionJob, PairResults, all_pairs};
use pcgm::{Mesh, Options, Run, match_pairs};
use sha2::{Digest, Sha256};

use crate::lumps::series;
use crate::mutation::fuzz;

/// Where a record's fields start.
pub const DISTANCE: usize = 58;
pub const LINEAR: usize = 66;
pub const IMAGES: usize = 162;

/// `record` with its last 8 bytes made its checksum again.
pub fn sealed(record: &[u8]) -> Vec<u8> {
    let body = &record[..record.len().saturating_sub(8)];
    [body, &Sha256::digest(body)[..8]].concat()
}

#[test]
fn any_bytes_are_passed_over_or_give_a_valid_collection() {
    let few_points = |mesh: Mesh| Mesh {
        vertices: mesh.vertices.into_iter().step_by(79).collect(),
        faces: Vec::new(),
    };
    let meshes: Vec<_> = series(3).into_iter().map(few_points).collect();
    let options =
        Options { samples: Some(6), starts: Some(1), threads: Some(1), ..Options::default() };
    let record = |pair| match_pairs(&meshes, &[pair], &options).unwrap();
    let records: Vec<_> = all_pairs(3).unwrap().into_iter().map(record).collect();

    // Sealing a mutation takes it past the checksum, to the code that uses a record.
    let mut seeds: Vec<_> = records.iter().map(|record| (true, record.clone())).collect();
    seeds.push((false, records.concat()));
    fuzz(seeds, |&seal, bytes| {
        let bytes = if seal { sealed(bytes) } else { bytes.to_vec() };
        let mut results = PairResults::default();
        let unread = results.merge(&bytes, &Run::serial()).unwrap();
        assert!(unread + results.to_bytes().unwrap().len() <= bytes.len());
        if seal && !results.is_empty() {
            let mut job = CollectionJob::for_all_pairs(3, &options).unwrap();
            job.results.merge(&[bytes, records.concat()].concat(), &Run::serial()).unwrap();
            let shapes = job.prepare_meshes(&meshes, &[0, 1, 2]).unwrap();
            let found = job.finish(shapes, &|at, _| Ok(Cow::Borrowed(&meshes[at]))).unwrap();
            let reals = [found.dissimilarity, found.embedding, found.aligned_points];
            assert!(reals.iter().flat_map(|matrix| matrix.values()).all(|real| real.is_finite()));
        }
        !results.is_empty()
    });
}
