//! The hashes that results are filed under. Stored results are found by them, so they never change.

use sha2::{Digest, Sha256};

use crate::base::{Result, Run};
use crate::geometry::Mesh;

/// The start of a SHA-256 hash.
pub type Fingerprint = [u8; 16];

pub fn of_text(text: &str) -> Fingerprint {
    finished(Sha256::new_with_prefix(text))
}

pub fn of_mesh(mesh: &Mesh, run: &Run) -> Result<Fingerprint> {
    let mut hash = Sha256::new_with_prefix((mesh.vertices.len() as u64).to_le_bytes());
    for (step, vertex) in mesh.vertices.iter().enumerate() {
        run.check_at(step)?;
        hash.update(vertex.map(f64::to_le_bytes).as_flattened());
    }
    for (step, face) in mesh.faces.iter().enumerate() {
        run.check_at(step)?;
        hash.update(face.map(u32::to_le_bytes).as_flattened());
    }
    Ok(finished(hash))
}

/// That of `numbers` which describe something of this `size`.
pub fn of_numbers(
    size: usize,
    numbers: impl Iterator<Item = f64>,
    run: &Run,
) -> Result<Fingerprint> {
    let mut hash = Sha256::new_with_prefix((size as u64).to_le_bytes());
    for (step, number) in numbers.enumerate() {
        run.check_at(step)?;
        hash.update(number.to_le_bytes());
    }
    Ok(finished(hash))
}

/// Stands for the mesh of `given`, after a cleaning that changed it.
pub fn of_cleaned(given: Fingerprint) -> Fingerprint {
    finished(Sha256::new_with_prefix(given).chain_update("cleaned"))
}

fn finished(hash: Sha256) -> Fingerprint {
    let hash = hash.finalize();
    std::array::from_fn(|at| hash[at])
}
