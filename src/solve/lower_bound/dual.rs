//! Dual ascent on the linear relaxation. Each row and column of a star has a *price*, and so has each
//! target. A term's gain is covered by the four prices of its two entries. The most that any map
//! gains is then at most what each source's best pair makes with the prices of its star, less that
//! of its target, plus the prices of all targets.
//!
//! Plain coordinate ascent stalls, so every maximum is softened by a *temperature*, which falls.

use super::stars::{Block, Lanes, MOST_LOSS, Stars, WIDTH, lanes};
use crate::base::{Result, Run, UNMATCHED, memory};
use crate::problem::Terms;
use crate::solve::tuning::OVERRELAXATION;

pub struct Dual {
    pub terms: Terms,
    /// Of the prices, the temperatures and the beliefs.
    pub unit: f64,
    stars: Stars,
    /// For each entry, the prices of its row and column together.
    covers: Vec<Lanes>,
    line_prices: Vec<Lanes>,
    source_prices: Vec<f32>,
    /// The last stands for all that are not exclusive, and stays 0.
    target_prices: Vec<f32>,
    /// How many prices of lines follow when that of a target moves.
    inertia: Vec<f32>,
    /// For each pair, the temperature times the logarithm of its share in the relaxed map.
    pub beliefs: Vec<f32>,
    pub temperature: f32,
}

impl Dual {
    /// Every source must have a pair.
    pub fn new(terms: Terms, unit: f64, run: &Run) -> Result<Self> {
        let stars = Stars::new(&terms, unit, run)?;
        let mut covers: Vec<Lanes> = memory::with_capacity(stars.gains.len())?;
        covers.extend(stars.gains.iter().map(|gains| gains.map(|gain| 0.5 * gain.max(0.0))));
        let mut inertia = vec![1.0_f32; terms.exclusive + 1];
        for (_, block) in stars.blocks.entries() {
            for (&j, width) in block.targets.iter().zip(block.widths) {
                inertia[j as usize] = inertia[j as usize].max(1.0 + width);
            }
        }
        // Targets whose label is scarce would take many sweeps to get this dear.
        let mut target_prices = vec![0.0; terms.exclusive + 1];
        if let Some(spares) = terms.spares.as_ref().filter(|_| !terms.is_priced) {
            let prices = spares.prices();
            for (price, &label) in target_prices.iter_mut().zip(&spares.labels[1]) {
                *price = (prices[label as usize][1] / unit).min(MOST_LOSS) as f32;
            }
        }
        let source_price = |i: usize| {
            let pairs =
                stars.blocks[i].iter().flat_map(|block| block.gains.into_iter().zip(block.targets));
            let most = pairs.map(|(gain, j)| gain - target_prices[j as usize]).fold(f32::MIN, max);
            most + 0.5 * stars.blocks[i][0].rows as f32
        };
        Ok(Self {
            covers,
            line_prices: memory::zeroed(stars.lines)?,
            source_prices: (0..terms.sources()).map(source_price).collect(),
            target_prices,
            inertia,
            beliefs: memory::zeroed(terms.pairs.len())?,
            temperature: 1.0,
            terms,
            unit,
            stars,
        })
    }

    /// The dual on only the pairs that are `kept`, from these prices.
    pub fn restricted(&self, kept: &[bool], run: &Run) -> Result<Self> {
        let mut new = Self::new(self.terms.restricted(kept, run)?, self.unit, run)?;
        new.beliefs =
            self.beliefs.iter().zip(kept).filter(|pair| *pair.1).map(|pair| *pair.0).collect();
        // A line with no term is all slack.
        for (_, block) in new.stars.blocks.entries() {
            let slack = block
                .pairs
                .map(|pair| new.beliefs.get(pair as usize).map_or(0.0, |belief| -belief));
            new.line_prices[block.line..][..block.rows].fill(slack);
        }
        let is_left =
            |(pair, term): (u32, &(u32, f64))| kept[pair as usize] && kept[term.0 as usize];
        let old =
            self.terms.terms.entries().map(is_left).zip(&self.stars.places).filter(|term| term.0);
        for ((_, from), to) in old.zip(&new.stars.places) {
            new.covers.as_flattened_mut()[to[0] as usize] =
                self.covers.as_flattened()[from[0] as usize];
            new.line_prices.as_flattened_mut()[to[1] as usize] =
                self.line_prices.as_flattened()[from[1] as usize];
            new.line_prices.as_flattened_mut()[to[2] as usize] =
                self.line_prices.as_flattened()[from[2] as usize];
        }
        for (i, price) in new.source_prices.iter_mut().enumerate() {
            let fall = self.terms.best_gain(i) - new.terms.best_gain(i);
            *price = self.source_prices[i] + (fall / self.unit) as f32;
        }
        new.target_prices.clone_from(&self.target_prices);
        Ok(Self { temperature: self.temperature, ..new })
    }

    /// The time of one sweep, in entries.
    pub fn work(&self) -> usize {
        self.stars.gains.len() + 2 * self.stars.blocks.total() + 4 * self.terms.sources()
    }

    /// Makes so many `sweeps`, while the temperature falls evenly from one value to the other.
    pub fn anneal(&mut self, (from, to): (f32, f32), sweeps: usize, run: &Run) -> Result<()> {
        let largest =
            self.stars.blocks.entries().map(|(_, block)| block.rows * block.columns).max();
        let mut room = Room {
            needs: vec![[0.0; WIDTH]; largest.unwrap_or(0)],
            softened: memory::zeroed(self.stars.lines)?,
            beliefs: Vec::new(),
            loads: vec![0.0; self.target_prices.len()],
        };
        for sweep in 1..=sweeps {
            self.temperature = from * (to / from).powf(sweep as f32 / sweeps as f32);
            // The first steps are long enough as they are.
            let stride = if sweep <= OVERRELAXATION.1 { 1.0 } else { OVERRELAXATION.0 };
            room.loads.fill(0.0);
            for i in 0..self.terms.sources() {
                if i % 64 == 0 {
                    run.check()?;
                }
                balance(self, i, stride, sweep == sweeps, &mut room);
            }
            let targets = self.target_prices.iter_mut().zip(&self.inertia).zip(&room.loads);
            for ((price, inertia), load) in targets.take(self.terms.exclusive) {
                *price = (*price + self.temperature * inertia * load.ln()).max(0.0);
            }
        }
        Ok(())
    }

    /// An energy that no map is below, and for each pair by how much more those that hold it are not.
    pub fn bound(&self, run: &Run) -> Result<(f64, Vec<f64>)> {
        let mut losses: Vec<f64> = memory::zeroed(self.terms.pairs.len())?;
        let mut most: f64 = self.target_prices.iter().map(|&price| f64::from(price)).sum();
        let (mut bound, mut needs, mut prices) = (self.terms.constant, Vec::new(), Vec::new());
        for i in 0..self.terms.sources() {
            run.check_at(i)?;
            let mut best = f64::MIN;
            for block in &self.stars.blocks[i] {
                least_prices(self, block, &mut needs, &mut prices);
                for lane in (0..WIDTH).filter(|&lane| block.pairs[lane] != UNMATCHED) {
                    let star: f64 = prices.iter().map(|line| f64::from(line[lane])).sum();
                    let gain = f64::from(block.gains[lane]);
                    // The last term outweighs all the rounding of single precision.
                    let profit = gain + star + 1e-6 * (star - gain)
                        - f64::from(self.target_prices[block.targets[lane] as usize]);
                    (losses[block.pairs[lane] as usize], best) = (profit, best.max(profit));
                }
            }
            losses[self.terms.of(i)].iter_mut().for_each(|loss| *loss = (best - *loss) * self.unit);
            (most, bound) = (most + best, bound - self.terms.best_gain(i));
        }
        let prices = self.covers.as_flattened().iter().chain(self.line_prices.as_flattened());
        if !(most.is_finite() && prices.fold(true, |all, price| all & price.is_finite())) {
            losses.fill(0.0);
            return Ok((f64::NEG_INFINITY, losses));
        }
        Ok((bound - most * self.unit, losses))
    }
}

struct Room {
    /// For the entries of one block, what the other star leaves uncovered.
    needs: Vec<Lanes>,
    /// For each line, the soft maximum of what it alone would have to cover.
    softened: Vec<Lanes>,
    beliefs: Vec<Lanes>,
    /// The shares that each target has in the relaxed map.
    loads: Vec<f32>,
}

/// Sets the prices of the columns and then of the rows of the stars of source `i`, so that each line
/// carries its pair's share, and the shares add up to 1. It goes `stride` times as far.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn balance(dual: &mut Dual, i: usize, stride: f32, is_last: bool, room: &mut Room) {
    let Dual { stars, covers, line_prices, source_prices, target_prices, .. } = dual;
    let (heat, blocks, mut top) = (dual.temperature, &stars.blocks[i], [f32::MIN; WIDTH]);
    let (cold, inertia) = (heat.recip(), 1.0 + blocks[0].rows as f32);
    room.beliefs.clear();
    for block @ &Block { rows, columns, entry, line, .. } in blocks {
        let (needs, others) = (&mut room.needs[..rows * columns], covers.as_flattened());
        for ((need, gains), mirrors) in
            needs.iter_mut().zip(&stars.gains[entry..]).zip(&stars.mirrors[entry..])
        {
            let covered = lanes(|lane| others[mirrors[lane] as usize]);
            *need = lanes(|lane| gains[lane] - covered[lane]);
        }
        let price = lanes(|lane| target_prices[block.targets[lane] as usize]);
        let own = lanes(|lane| block.gains[lane] - price[lane] - source_prices[i]);
        let (of_rows, of_columns) = line_prices[line..][..rows + columns].split_at_mut(rows);
        let (soft_rows, soft_columns) = room.softened[line..][..rows + columns].split_at_mut(rows);

        let mut profit = of_rows.iter().fold(own, |sum, &price| add(sum, price));
        for (column, soft) in soft_columns.iter_mut().enumerate() {
            let mut most = [0.0; WIDTH];
            for (row, &price) in of_rows.iter().enumerate() {
                most = soft_max(most, subtract(needs[row * columns + column], price), heat, cold);
            }
            *soft =
                lanes(|lane| if (column as f32) < block.widths[lane] { most[lane] } else { 0.0 });
            profit = add(profit, *soft);
        }
        let belief = lanes(|lane| profit[lane] / (1.0 + block.widths[lane]));
        profit = own;
        for (column, (price, soft)) in of_columns.iter_mut().zip(soft_columns.iter()).enumerate() {
            let moved =
                lanes(|lane| price[lane] + stride * (soft[lane] - belief[lane] - price[lane]));
            *price =
                lanes(|lane| if (column as f32) < block.widths[lane] { moved[lane] } else { 0.0 });
            profit = add(profit, *price);
        }
        for (row, soft) in soft_rows.iter_mut().enumerate() {
            let mut most = [0.0; WIDTH];
            for (&need, &price) in needs[row * columns..].iter().zip(of_columns.iter()) {
                most = soft_max(most, subtract(need, price), heat, cold);
            }
            (*soft, profit) = (most, add(profit, most));
        }
        let belief = lanes(|lane| profit[lane] * inertia.recip());
        top = lanes(|lane| max(top[lane], belief[lane]));
        room.beliefs.push(belief);
    }

    let (top, mut sum) = (top.into_iter().fold(f32::MIN, max), [0.0; WIDTH]);
    for belief in &room.beliefs {
        sum = lanes(|lane| sum[lane] + exp((belief[lane] - top) * cold));
    }
    let excess = top + heat * sum.into_iter().sum::<f32>().ln();
    source_prices[i] += excess * inertia;
    for (block @ &Block { rows, columns, entry, line, .. }, belief) in
        blocks.iter().zip(&room.beliefs)
    {
        let belief = lanes(|lane| belief[lane] - excess);
        let shares = lanes(|lane| exp(belief[lane] * cold));
        block.targets.iter().zip(shares).for_each(|(&j, share)| room.loads[j as usize] += share);
        let (of_rows, of_columns) = line_prices[line..][..rows + columns].split_at_mut(rows);
        for (row, (price, soft)) in of_rows.iter_mut().zip(&room.softened[line..]).enumerate() {
            *price = lanes(|lane| price[lane] + stride * (soft[lane] - belief[lane] - price[lane]));
            for (cover, &of_column) in
                covers[entry + row * columns..].iter_mut().zip(of_columns.iter())
            {
                *cover = add(*price, of_column);
            }
        }
        for lane in (0..WIDTH).filter(|&lane| is_last && block.pairs[lane] != UNMATCHED) {
            dual.beliefs[block.pairs[lane] as usize] = belief[lane];
        }
    }
}

/// The `prices` of the rows and columns of a block, as low as they can be while they cover its part
/// of each term. What the two stars of a term cover too much is taken from both alike.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn least_prices(dual: &Dual, block: &Block, needs: &mut Vec<Lanes>, prices: &mut Vec<Lanes>) {
    let (&Block { rows, columns, entry, line, .. }, others) = (block, dual.covers.as_flattened());
    needs.clear();
    for at in entry..entry + rows * columns {
        let ahead =
            lanes(|lane| dual.covers[at][lane] - others[dual.stars.mirrors[at][lane] as usize]);
        let gains = dual.stars.gains[at];
        needs.push(lanes(
            |lane| if gains[lane] < 0.0 { 0.0 } else { 0.5 * (gains[lane] + ahead[lane]) },
        ));
    }
    prices.clear();
    prices.extend(&dual.line_prices[line..][..rows + columns]);
    let (of_rows, of_columns) = prices.split_at_mut(rows);
    // Half steps first, or the columns would take up all the slack.
    for kept in [0.5, 0.5, 0.0] {
        let lowered = |price: Lanes, least: Lanes| {
            lanes(|lane| least[lane] + kept * max(price[lane] - least[lane], 0.0))
        };
        for (column, price) in of_columns.iter_mut().enumerate() {
            let mut least = [0.0; WIDTH];
            for (row, of_row) in of_rows.iter().enumerate() {
                least = lanes(|lane| {
                    max(least[lane], needs[row * columns + column][lane] - of_row[lane])
                });
            }
            least =
                lanes(|lane| if (column as f32) < block.widths[lane] { least[lane] } else { 0.0 });
            *price = lowered(*price, least);
        }
        for (row, price) in of_rows.iter_mut().enumerate() {
            let mut least = [0.0; WIDTH];
            for (need, of_column) in needs[row * columns..].iter().zip(of_columns.iter()) {
                least = lanes(|lane| max(least[lane], need[lane] - of_column[lane]));
            }
            *price = lowered(*price, least);
        }
    }
}

#[inline(always)]
fn add(x: Lanes, y: Lanes) -> Lanes {
    lanes(|lane| x[lane] + y[lane])
}

#[inline(always)]
fn subtract(x: Lanes, y: Lanes) -> Lanes {
    lanes(|lane| x[lane] - y[lane])
}

/// One instruction, which `f32::max` is not.
#[inline(always)]
fn max(x: f32, y: f32) -> f32 {
    if x > y { x } else { y }
}

/// A cubic that is close to heat · ln(exp(x / heat) + exp(y / heat)). `cold` is 1 / `heat`.
#[inline(always)]
fn soft_max(x: Lanes, y: Lanes, heat: f32, cold: f32) -> Lanes {
    use std::f32::consts::LN_2;
    lanes(|lane| {
        let near = max(1.0 - (x[lane] - y[lane]).abs() * (cold / (6.0 * LN_2)), 0.0);
        max(x[lane], y[lane]) + near * near * near * (heat * LN_2)
    })
}

/// To four digits, for x ≤ 0.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUNDS: f32 = 12_582_912.0;
    let power = max(x, -60.0) * std::f32::consts::LOG2_E;
    let whole = power + ROUNDS;
    let rest = power - (whole - ROUNDS);
    let near_one = 1.0 + rest * (0.693_282_9 + rest * (0.242_211 + rest * 0.055_008_9));
    f32::from_bits(near_one.to_bits().wrapping_add(whole.to_bits() << 23))
}
