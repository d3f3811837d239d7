//! The raw results of pairs as bytes. docs/files.md describes the format.

use std::collections::BTreeMap;

use nalgebra::Matrix3;
use sha2::{Digest, Sha256};

use super::alignment::PairAlignment;
use super::fingerprint::Fingerprint;
use crate::base::{Result, Run, memory};
use crate::geometry::Point;
use crate::registration::Motion;

/// The last two bytes are the version of the format.
const MAGIC: &[u8; 10] = b"pcgmpair\x01\x00";
const CHECKSUM_BYTES: usize = 8;

/// The fingerprints of the settings, the source and the target.
pub(super) type Key = [Fingerprint; 3];

/// The raw results of some pairs.
///
/// Each is filed under the content of its two shapes and the options, so it holds in any collection
/// with those shapes, and never for a changed one. As bytes they are a row of records, each complete
/// in itself: joining two such rows merges them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairResults(pub(super) BTreeMap<Key, PairAlignment>);

impl PairResults {
    /// How many pairs there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the records in `bytes`, and says how many bytes belong to none. A record that is cut
    /// short, damaged or of another version is passed over, and costs no other.
    pub fn merge(&mut self, bytes: &[u8], run: &Run) -> Result<usize> {
        run.require_memory("reading the results of pairs", 2.5 * bytes.len() as f64)?;
        let (mut rest, mut unread) = (bytes, 0);
        while !rest.is_empty() {
            run.check()?;
            let mut reader = Reader(rest);
            if let Some((key, alignment)) = reader.record()? {
                self.0.entry(key).or_insert(alignment);
                rest = reader.0;
            } else {
                let window = &rest[1..rest.len().min(1 << 16)];
                let skip = 1 + window.iter().take_while(|&&byte| byte != MAGIC[0]).count();
                (rest, unread) = (&rest[skip..], unread + skip);
            }
        }
        Ok(unread)
    }

    /// The record of each pair, in an order that depends only on which pairs there are.
    pub fn records(&self) -> impl Iterator<Item = Vec<u8>> {
        self.0.iter().map(|(key, alignment)| record(key, alignment))
    }

    /// All records, one after another.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for record in self.records() {
            memory::reserve(&mut bytes, record.len())?;
            bytes.extend(record);
        }
        Ok(bytes)
    }
}

pub(super) fn record(
    key: &Key,
    PairAlignment { distance, motion, images }: &PairAlignment,
) -> Vec<u8> {
    let mut bytes = [MAGIC, key.as_flattened()].concat();
    let reals = [distance].into_iter().chain(&motion.linear).chain(&motion.shift);
    bytes.extend(reals.flat_map(|real| real.to_le_bytes()));
    for nodes in images {
        bytes.extend((nodes.len() as u16).to_le_bytes());
        bytes.extend(nodes.iter().flat_map(|node| node.to_le_bytes()));
    }
    let checksum = Sha256::digest(&bytes);
    bytes.extend(&checksum[..CHECKSUM_BYTES]);
    bytes
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn items<const SIZE: usize>(&mut self, count: usize) -> Option<&'a [[u8; SIZE]]> {
        Some(self.0.split_off(..SIZE * count)?.as_chunks().0)
    }

    fn nodes(&mut self) -> Option<&'a [[u8; 2]]> {
        let count = u16::from_le_bytes(self.items(1)?[0]);
        self.items(count.into())
    }

    fn record(&mut self) -> Result<Option<(Key, PairAlignment)>> {
        let start = self.0;
        let mut fields = || {
            self.items(1).filter(|magic| magic[0] == *MAGIC)?;
            let fields = (self.items(3)?, self.items(13)?, [self.nodes()?, self.nodes()?]);
            let checksum = Sha256::digest(&start[..start.len() - self.0.len()]);
            (self.items::<CHECKSUM_BYTES>(1)?[0] == checksum[..CHECKSUM_BYTES]).then_some(fields)
        };
        let Some((key, reals, nodes)) = fields() else { return Ok(None) };
        let real = |at: usize| f64::from_le_bytes(reals[at]);
        let linear = Matrix3::from_fn(|row, col| real(1 + row + 3 * col));
        let motion = Motion { linear, shift: Point::from_fn(|row, _| real(10 + row)) };
        let mut images = [Vec::new(), Vec::new()];
        for (images, nodes) in images.iter_mut().zip(nodes) {
            memory::reserve(images, nodes.len())?;
            images.extend(nodes.iter().copied().map(u16::from_le_bytes));
        }
        let is_sound = real(0) >= 0.0 && real(0).is_finite() && motion.is_sound();
        let alignment = PairAlignment { distance: real(0), motion, images };
        Ok(is_sound.then_some(([key[0], key[1], key[2]], alignment)))
    }
}
