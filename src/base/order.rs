//! Sorting by a number. The standard sorts are compiled anew for every closure, so all callers here
//! share one, on keys.

/// Up to this many items are sorted with no allocation.
const FEW: usize = 24;

/// A number with a total order.
pub trait Key: Copy {
    /// Bits that are in the order of the numbers.
    fn bits(self) -> u64;
}

impl Key for f64 {
    #[inline]
    fn bits(self) -> u64 {
        let bits = self.to_bits();
        bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
    }
}

impl Key for f32 {
    #[inline]
    fn bits(self) -> u64 {
        f64::from(self).bits()
    }
}

macro_rules! whole_keys {
    ($($kind:ty),+) => {$(
        impl Key for $kind {
            #[inline]
            fn bits(self) -> u64 {
                self as u64
            }
        }
    )+};
}
whole_keys!(bool, u32, u64, usize);

/// Stable sorts that compute each item's key once.
pub trait Order<T> {
    /// Puts the least `key` first.
    fn sort_rising<K: Key>(&mut self, key: impl Fn(&T) -> K);

    /// Puts the greatest `key` first.
    fn sort_falling<K: Key>(&mut self, key: impl Fn(&T) -> K) {
        self.sort_rising(|item| !key(item).bits());
    }
}

impl<T> Order<T> for [T] {
    fn sort_rising<K: Key>(&mut self, key: impl Fn(&T) -> K) {
        sort_by_bits(self, &|item| key(item).bits());
    }
}

fn sort_by_bits<T>(items: &mut [T], key: &dyn Fn(&T) -> u64) {
    let (mut few, mut many) = ([0; FEW], Vec::new());
    let order = few.get_mut(..items.len()).unwrap_or_else(|| {
        many = vec![0; items.len()];
        &mut many
    });
    for (at, item) in items.iter().enumerate() {
        order[at] = u128::from(key(item)) << 64 | at as u128;
    }
    sort_keys(order);
    // Each cycle of the permutation is followed once, and marked as done on the way.
    for first in 0..items.len() {
        let mut at = first;
        loop {
            let from = std::mem::replace(&mut order[at], at as u128) as usize;
            if from == first {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}

#[inline(never)]
fn sort_keys(keys: &mut [u128]) {
    keys.sort_unstable();
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::random::stream;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let values = [f64::NEG_INFINITY, -2.5, -0.0, 0.0, 1e-310, 1.0, f64::INFINITY, f64::NAN];
        for count in (0..2 * FEW).chain([1000]) {
            let mut random = stream(0, count as u64);
            let draw = |place| (values[random.random_range(0..values.len())], place);
            let items = Vec::from_iter((0..count).map(draw));
            let sorted = |sort: fn(&mut [(f64, usize)])| {
                let mut items = items.clone();
                sort(&mut items);
                Vec::from_iter(items.iter().map(|item| item.1))
            };
            let rising = sorted(|items| items.sort_by(|x, y| x.0.total_cmp(&y.0)));
            assert_eq!(sorted(|items| items.sort_rising(|x| x.0)), rising);
            let falling = sorted(|items| items.sort_by(|x, y| y.0.total_cmp(&x.0)));
            assert_eq!(sorted(|items| items.sort_falling(|x| x.0)), falling);
        }
    }
}
