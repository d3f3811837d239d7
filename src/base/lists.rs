//! Compressed rows.

use std::ops::{Index, Range};

use super::{Result, Run, memory};

/// Collects `items` fallibly, looking for a stop on the way.
pub fn gather<T>(items: impl Iterator<Item = T>, run: &Run) -> Result<Vec<T>> {
    let mut gathered = memory::with_capacity(items.size_hint().1.unwrap_or(0))?;
    for item in items {
        run.check_at(gathered.len())?;
        if gathered.len() == gathered.capacity() {
            memory::reserve(&mut gathered, 1)?;
        }
        gathered.push(item);
    }
    Ok(gathered)
}

/// Many short lists in one block of memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists<T> {
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// `count` lists from pairs of a list's number and an item. `entries` is called twice.
    pub fn group<I: Iterator<Item = (u32, T)>>(
        count: usize,
        entries: impl Fn() -> I,
        run: &Run,
    ) -> Result<Self> {
        let mut offsets: Vec<usize> = memory::zeroed(count.saturating_add(2))?;
        // Nested iterators are far quicker when they drive the loop themselves.
        entries().enumerate().try_for_each(|(step, (list, _))| {
            offsets[list as usize + 2] += 1;
            run.check_seldom(step)
        })?;
        for list in 0..count {
            offsets[list + 2] += offsets[list + 1];
        }
        let mut items = gather(std::iter::repeat_n(T::default(), offsets[count + 1]), run)?;
        entries().enumerate().try_for_each(|(step, (list, item))| {
            items[offsets[list as usize + 1]] = item;
            offsets[list as usize + 1] += 1;
            run.check_seldom(step)
        })?;
        offsets.pop();
        Ok(Self { offsets, items })
    }

    /// `count` lists, each as `fill` writes it into an empty vector.
    pub fn from_fn(
        count: usize,
        mut fill: impl FnMut(usize, &mut Vec<T>),
        run: &Run,
    ) -> Result<Self> {
        let (mut offsets, mut items, mut list) =
            (memory::zeroed(count + 1)?, Vec::new(), Vec::new());
        for at in 0..count {
            run.check_at(at)?;
            fill(at, &mut list);
            memory::reserve(&mut items, list.len())?;
            items.append(&mut list);
            offsets[at + 1] = items.len();
        }
        items.shrink_to_fit();
        Ok(Self { offsets, items })
    }

    /// Sorts each list by `key`, and keeps one item for each key.
    pub fn sorted_by<K: Ord>(self, key: impl Fn(&T) -> K, run: &Run) -> Result<Self> {
        self.merged_by(key, |_, _| (), run)
    }

    /// The same, where `merge` adds each repeat to the item that is kept.
    pub fn merged_by<K: Ord>(
        mut self,
        key: impl Fn(&T) -> K,
        merge: impl Fn(&mut T, T),
        run: &Run,
    ) -> Result<Self> {
        let (mut start, mut kept) = (0, 0);
        for list in 0..self.count() {
            run.check_at(list)?;
            let end = self.offsets[list + 1];
            self.items[start..end].sort_unstable_by_key(&key);
            for at in start..end {
                let item = self.items[at];
                if at > start && key(&item) == key(&self.items[kept - 1]) {
                    merge(&mut self.items[kept - 1], item);
                } else {
                    self.items[kept] = item;
                    kept += 1;
                }
            }
            self.offsets[list + 1] = kept;
            start = end;
        }
        self.items.truncate(kept);
        self.items.shrink_to_fit();
        Ok(self)
    }
}

impl<T: Copy, U: Copy> Lists<(T, U)> {
    /// The lists of the first halves, and the second halves at the places that `span` gives.
    pub fn unzip(self, run: &Run) -> Result<(Lists<T>, Vec<U>)> {
        let items = gather(self.items.iter().map(|item| item.0), run)?;
        let seconds = gather(self.items.iter().map(|item| item.1), run)?;
        Ok((Lists { offsets: self.offsets, items }, seconds))
    }
}

impl<T> Lists<T> {
    /// The number of lists.
    pub fn count(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// The number of items in all lists.
    pub fn total(&self) -> usize {
        self.items.len()
    }

    /// The places of a list's items among all items.
    #[inline]
    pub fn span(&self, list: usize) -> Range<usize> {
        self.offsets[list]..self.offsets[list + 1]
    }

    /// Every item with the number of its list, list by list.
    pub fn entries(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..self.count()).flat_map(|list| self[list].iter().map(move |item| (list as u32, item)))
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.span(list)]
    }
}
