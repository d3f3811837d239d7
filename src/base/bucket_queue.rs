//! A priority queue for small whole priorities, in constant time.

const WORD: usize = 32;

/// Of items with one priority, the last comes first.
pub struct BucketQueue<T> {
    /// Each with the place of the one before it in its bucket.
    items: Vec<(T, u32)>,
    last: Box<[u32; WORD * WORD]>,
    /// A bit for each bucket that is in use, and one for each word of those.
    used: [u32; WORD],
    used_words: u32,
}

impl<T> Default for BucketQueue<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            last: Box::new([u32::MAX; WORD * WORD]),
            used: [0; WORD],
            used_words: 0,
        }
    }
}

impl<T: Copy> BucketQueue<T> {
    /// Priorities above 1,023 count as that.
    #[inline]
    pub fn push(&mut self, priority: usize, item: T) {
        let (bucket, place) = (priority.min(WORD * WORD - 1), self.items.len() as u32);
        self.items.push((item, std::mem::replace(&mut self.last[bucket], place)));
        self.used[bucket / WORD] |= 1 << (bucket % WORD);
        self.used_words |= 1 << (bucket / WORD);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let Some(word) = self.used_words.checked_ilog2() else {
            self.items.clear();
            return None;
        };
        let used = &mut self.used[word as usize];
        let bit = used.ilog2();
        let last = &mut self.last[word as usize * WORD + bit as usize];
        let (item, before) = self.items[*last as usize];
        *last = before;
        *used ^= u32::from(before == u32::MAX) << bit;
        self.used_words ^= u32::from(*used == 0) << word;
        Some(item)
    }
}
