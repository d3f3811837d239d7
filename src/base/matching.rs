use super::choice;

/// The entry of a map for a node with no partner. As an `int32_t` it is −1.
pub const UNMATCHED: u32 = u32::MAX;

choice! {
    /// Which maps are allowed.
    Matching {
        /// The job's own choice. For graphs: bijective for equal sizes, else injective.
        Auto = "auto",
        /// A permutation.
        Bijective = "bijective",
        /// Every node of the smaller graph gets its own partner.
        Injective = "injective",
        /// Every source node gets some target, which it may share.
        OneSided = "one_sided",
        /// Injective, and any node may stay unmatched.
        Partial = "partial",
    }
}

impl Matching {
    /// Whether `map` is a matching of this kind into `targets` nodes, for no more sources than
    /// targets unless it is one-sided.
    pub fn admits(self, map: &[u32], targets: usize) -> bool {
        let mut taken = vec![false; targets];
        map.iter().all(|&j| match taken.get_mut(j as usize) {
            Some(taken) => !std::mem::replace(taken, true) || self == Self::OneSided,
            None => j == UNMATCHED && self == Self::Partial,
        })
    }
}

/// The source and target of every matched node.
pub fn matched_pairs(map: &[u32]) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
    map.iter().enumerate().filter(|(_, j)| **j != UNMATCHED).map(|(i, &j)| (i, j as usize))
}

/// For each of `targets` nodes, a source that `map` sends to it.
pub fn inverse_map(map: &[u32], targets: usize) -> Vec<u32> {
    let mut inverse = vec![UNMATCHED; targets];
    matched_pairs(map).for_each(|(i, j)| inverse[j] = i as u32);
    inverse
}

/// The nodes on which two maps differ.
pub fn moved<'a>(old: &'a [u32], new: &'a [u32]) -> impl Iterator<Item = usize> + 'a {
    (0..old.len()).filter(|&i| old[i] != new[i])
}
