//! The terms, laid out for the dual. The *star* of a pair has a row for each source and a column for
//! each target that its terms lead to. A map that holds the pair takes at most one term from each
//! row and each column. Stars of one source lie side by side in the vector lanes.

use std::cmp::Reverse;

use crate::base::{Lists, Result, Run, UNMATCHED, memory};
use crate::problem::Terms;

pub const WIDTH: usize = 8;
pub type Lanes = [f32; WIDTH];

/// The gain of what is not there.
const ABSENT: f32 = -1e9;
/// No pair loses more units than this, so that single precision sees the others.
pub const MOST_LOSS: f64 = 1e5;

#[inline(always)]
pub fn lanes(of: impl Fn(usize) -> f32) -> Lanes {
    let mut lanes = [0.0; WIDTH];
    for (lane, value) in lanes.iter_mut().enumerate() {
        *value = of(lane);
    }
    lanes
}

/// Up to [`WIDTH`] stars.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub rows: usize,
    pub columns: usize,
    /// Where its rows × columns entries begin, and its rows + columns lines.
    pub entry: usize,
    pub line: usize,
    /// [`UNMATCHED`] in an empty lane.
    pub pairs: [u32; WIDTH],
    /// All targets that are not exclusive count as the first of them.
    pub targets: [u32; WIDTH],
    /// Less that of the source's best pair.
    pub gains: Lanes,
    /// How many of each star's columns, from the first, are those of exclusive targets.
    pub widths: Lanes,
}

/// All gains are in units.
pub struct Stars {
    /// Those of each source.
    pub blocks: Lists<Block>,
    /// The gain of each entry.
    pub gains: Vec<Lanes>,
    /// Where each entry stands in the star of its other pair.
    pub mirrors: Vec<[u32; WIDTH]>,
    /// For each term, its entry, its row and its column. Like `mirrors`, they count single lanes.
    pub places: Vec<[u32; 3]>,
    pub lines: usize,
}

impl Stars {
    pub fn new(terms: &Terms, unit: f64, run: &Run) -> Result<Self> {
        let mut places: Vec<[u32; 3]> = memory::zeroed(terms.terms.total())?;
        let (mut blocks, mut size, mut lines) = (Vec::new(), 0, 0);
        let (mut rows, mut columns) = (Places::new(terms.sources()), Places::new(terms.exclusive));
        let (mut shared, mut stars) = (Vec::new(), Vec::new());
        for i in 0..terms.sources() {
            run.check()?;
            rows.clear();
            stars.clear();
            for pair in terms.of(i) {
                let others = || terms.terms[pair].iter().map(|term| terms.pairs[term.0 as usize]);
                columns.clear();
                shared.clear();
                for (k, l, _) in others() {
                    rows.place(k);
                    match (l as usize) < terms.exclusive {
                        true => _ = columns.place(l),
                        false if shared.contains(&l) => (),
                        false => shared.push(l),
                    }
                }
                let width = columns.listed.len();
                for ((_, l, _), [.., column]) in others().zip(&mut places[terms.terms.span(pair)]) {
                    let among_shared = shared.iter().position(|&target| target == l);
                    *column = among_shared.map_or_else(|| columns.place(l), |at| width + at) as u32;
                }
                stars.push((Reverse(width + shared.len()), pair, width));
            }
            stars.sort_unstable();
            let best = terms.best_gain(i);
            for stars in stars.chunks(WIDTH) {
                let mut block = Block {
                    rows: rows.listed.len(),
                    columns: stars[0].0.0,
                    entry: size,
                    line: lines,
                    pairs: [UNMATCHED; WIDTH],
                    targets: [terms.exclusive as u32; WIDTH],
                    gains: [ABSENT; WIDTH],
                    widths: [0.0; WIDTH],
                };
                for (lane, &(_, pair, width)) in stars.iter().enumerate() {
                    let (_, j, gain) = terms.pairs[pair];
                    (block.pairs[lane], block.widths[lane]) = (pair as u32, width as f32);
                    block.targets[lane] = j.min(terms.exclusive as u32);
                    block.gains[lane] = ((gain - best) / unit).max(-MOST_LOSS) as f32;
                    for (term, at) in
                        terms.terms[pair].iter().zip(&mut places[terms.terms.span(pair)])
                    {
                        let row = rows.place(terms.pairs[term.0 as usize].0);
                        let column = at[2] as usize;
                        let entry = size + row * block.columns + column;
                        *at = [entry, lines + row, lines + block.rows + column]
                            .map(|at| (at * WIDTH + lane) as u32);
                    }
                }
                size += block.rows * block.columns;
                lines += block.rows + block.columns;
                memory::reserve(&mut blocks, 1)?;
                blocks.push((i as u32, block));
            }
        }
        let blocks = Lists::group(terms.sources(), || blocks.iter().copied(), run)?;
        let (gains, mirrors) = (memory::filled(size, [ABSENT; WIDTH])?, memory::zeroed(size)?);
        Self { blocks, gains, mirrors, places, lines }.filled(terms, unit, run)
    }

    fn filled(mut self, terms: &Terms, unit: f64, run: &Run) -> Result<Self> {
        // The terms of a pair are in order, so their mirrors come up in that order.
        let mut next =
            Vec::from_iter((0..terms.pairs.len()).map(|pair| terms.terms.span(pair).start));
        for pair in 0..terms.pairs.len() {
            run.check_at(pair / 8)?;
            for (&(other, gain), &[at, ..]) in
                terms.terms[pair].iter().zip(&self.places[terms.terms.span(pair)])
            {
                self.gains.as_flattened_mut()[at as usize] = (gain / unit) as f32;
                self.mirrors.as_flattened_mut()[at as usize] = self.places[next[other as usize]][0];
                next[other as usize] += 1;
            }
        }
        Ok(self)
    }
}

/// Numbers nodes in the order in which they come up.
struct Places {
    places: Vec<u32>,
    listed: Vec<u32>,
}

impl Places {
    fn new(nodes: usize) -> Self {
        Self { places: vec![UNMATCHED; nodes], listed: Vec::new() }
    }

    #[inline]
    fn place(&mut self, node: u32) -> usize {
        let place = &mut self.places[node as usize];
        if *place == UNMATCHED {
            *place = self.listed.len() as u32;
            self.listed.push(node);
        }
        *place as usize
    }

    fn clear(&mut self) {
        self.listed.drain(..).for_each(|node| self.places[node as usize] = UNMATCHED);
    }
}
