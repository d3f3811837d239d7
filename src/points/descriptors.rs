//! The distances between descriptors: Hamming for packed bits, as ORB, BRISK and AKAZE give them,
//! and Euclidean for all else.

use crate::base::{Matrix, Result, Run, invalid};
use crate::options::Options;
use crate::problem::shrink_for;
use crate::registration::distance;

const NAMES: [&str; 2] = ["source_descriptors", "target_descriptors"];
/// The fewest bytes of a binary descriptor.
const FEWEST_BYTES: usize = 8;
/// The sources whose nearest targets tell whether bytes are bits.
const PROBES: usize = 64;
/// Between near descriptors of packed bits, high bits differ at least this often beside low ones.
const EVEN: f64 = 0.85;

/// A descriptor for each source and for each target.
pub enum Descriptors {
    /// Scaled, so that no square overflows.
    Reals([Matrix; 2]),
    /// Eight bytes to a word.
    Bits([Matrix<u64>; 2]),
}

impl Descriptors {
    /// Those of the options, if they have any, for `n` sources and `m` targets.
    pub fn new((n, m): (usize, usize), options: &Options) -> Result<Option<Self>> {
        let Some(sides) = checked((n, m), options)? else { return Ok(None) };
        let entries = || sides[0].values().iter().chain(sides[1].values());
        if sides[0].cols() >= FEWEST_BYTES && entries().all(|&x| f64::from(x as u8) == x) {
            let words = [packed(sides[0])?, packed(sides[1])?];
            if are_bits(&words) {
                return Ok(Some(Self::Bits(words)));
            }
        }
        let shrink = shrink_for(entries().fold(0.0, |most, x| x.abs().max(most)));
        Ok(Some(Self::Reals([sides[0].map(|x| x * shrink)?, sides[1].map(|x| x * shrink)?])))
    }

    /// The distance of source `i` from target `j`.
    #[inline(always)]
    pub fn distance(&self, i: usize, j: usize) -> f64 {
        match self {
            Self::Reals([source, target]) => distance(source.row(i), target.row(j)),
            Self::Bits([source, target]) => {
                differing(source.row(i), target.row(j), u64::MAX).into()
            }
        }
    }

    /// The distances of all `n` sources from all `m` targets.
    pub fn distances(&self, (n, m): (usize, usize), run: &Run) -> Result<Matrix> {
        let mut costs = Matrix::zeros(n, m)?;
        let mut rows: Vec<_> = costs.values_mut().chunks_mut(m.max(1)).collect();
        run.try_for_each(&mut rows, |i, row| {
            fill_distances(self, i, row);
            Ok(())
        })?;
        Ok(costs)
    }
}

/// The descriptors of the options, if they have any.
fn checked((n, m): (usize, usize), options: &Options) -> Result<Option<[&Matrix; 2]>> {
    let sides = match (options.source_descriptors.as_deref(), options.target_descriptors.as_deref())
    {
        (None, None) => return Ok(None),
        (Some(source), Some(target)) if options.linear.is_none() => [source, target],
        (Some(_), Some(_)) => return Err(invalid!("give either linear or descriptors, not both")),
        _ => return Err(invalid!("{} must be given together", NAMES.join(" and "))),
    };
    for ((name, side), count) in NAMES.into_iter().zip(sides).zip([n, m]) {
        if side.rows() != count {
            return Err(invalid!("{name} has {} rows, but there are {count} points", side.rows()));
        }
        side.require_finite(name)?;
    }
    let [here, there] = sides.map(Matrix::cols);
    if here != there && n > 0 && m > 0 {
        return Err(invalid!("{} has {here} columns, and {} {there}", NAMES[0], NAMES[1]));
    }
    Ok(Some(sides))
}

#[multiversion::multiversion(targets("x86_64+avx2+fma+popcnt"))]
fn fill_distances(descriptors: &Descriptors, i: usize, distances: &mut [f64]) {
    for (j, entry) in distances.iter_mut().enumerate() {
        *entry = descriptors.distance(i, j);
    }
}

fn packed(bytes: &Matrix) -> Result<Matrix<u64>> {
    Matrix::from_fn(bytes.rows(), bytes.cols().div_ceil(8), |i, word| {
        bytes.row(i)[8 * word..].iter().take(8).fold(0, |word, &byte| word << 8 | byte as u64)
    })
}

/// How many of the bits under `mask` differ.
#[inline(always)]
fn differing(x: &[u64], y: &[u64], mask: u64) -> u32 {
    x.iter().zip(y).map(|(x, y)| ((x ^ y) & mask).count_ones()).sum()
}

/// The type of an array does not tell packed bits from small numbers, such as SIFT's. But between
/// near numbers it is the low bits that differ, and between near bit strings any.
fn are_bits([source, target]: &[Matrix<u64>; 2]) -> bool {
    let (mut high, mut low) = (0.0, 0.0);
    for own in
        (0..source.rows()).step_by(source.rows().div_ceil(PROBES).max(1)).map(|i| source.row(i))
    {
        let others = (0..target.rows()).map(|j| target.row(j));
        if let Some(nearest) = others.min_by_key(|other| differing(own, other, u64::MAX)) {
            high += f64::from(differing(own, nearest, u64::from_ne_bytes([0xc0; 8])));
            low += f64::from(differing(own, nearest, u64::from_ne_bytes([0x03; 8])));
        }
    }
    high > EVEN * low
}
