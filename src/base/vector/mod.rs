//! The hot kernels. The compiler vectorises the simple ones. The others have a portable form, and
//! one on the vector registers of AVX-512, AVX2 or NEON, which is chosen at run time.

mod portable;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod wide;

/// A row is scanned in this many interleaved lanes.
pub const LANES: usize = 16;
/// The rows of the block of a product that is kept in registers. It has [`LANES`] columns.
pub const TILE_ROWS: usize = 6;

/// The least of a row's costs plus prices, and the runner-up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BestTwo {
    /// Where the least is.
    pub column: u32,
    /// The least.
    pub best: f32,
    /// The second least, or a lower bound on it.
    pub second: f32,
}

/// The best column of each lane of a row. While prices only rise, no other column falls below
/// the cutoff, so most bids need not look at the row again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shortlist {
    columns: [u32; LANES],
    costs: [f32; LANES],
    cutoff: f32,
}

macro_rules! dispatch {
    ($kernel:ident($($argument:expr),*)) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V4::try_new() {
            return simd.vectorize(#[inline(always)] move || wide::$kernel::<_, 1>(simd, $($argument),*));
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return simd.vectorize(#[inline(always)] move || wide::$kernel::<_, 2>(simd, $($argument),*));
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(simd) = pulp::aarch64::Neon::try_new() {
            return simd.vectorize(#[inline(always)] move || wide::$kernel::<_, 4>(simd, $($argument),*));
        }
        portable::$kernel($($argument),*)
    }};
}

/// Sets `prices` to 0 for `width` columns, padded as [`best_two`] needs them.
pub fn zero_prices(prices: &mut Vec<f32>, width: usize) {
    prices.clear();
    prices.resize(width, 0.0);
    prices.resize(width.next_multiple_of(LANES), f32::INFINITY);
}

/// Scans a row, and fills `list` if given. `prices` is padded with +infinity to whole lanes.
#[inline]
pub fn best_two(costs: &[f32], prices: &[f32], list: Option<&mut Shortlist>) -> BestTwo {
    dispatch!(best_two(costs, prices, list))
}

/// The best two of a shortlist at today's prices. `best` is the row's least if it is not above
/// `second`, which is capped at the cutoff.
#[inline]
pub fn best_two_listed(list: &Shortlist, prices: &[f32]) -> BestTwo {
    dispatch!(best_two_listed(list, prices))
}

/// Adds Σ_k `left[k]` ⊗ `panel[k]`, for one panel after another, along the block of `height` ×
/// `width` entries at the start of `sum`, whose rows are `stride` apart.
#[inline]
pub fn add_tiles(
    left: &[[f32; TILE_ROWS]],
    panels: &[[f32; LANES]],
    sum: &mut [f32],
    stride: usize,
    (height, width): (usize, usize),
) {
    dispatch!(add_tiles(left, panels, sum, stride, (height, width)))
}

/// The dot product of two slices of equal length.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    sum_of(left, right, |x, y| x * y)
}

/// Σ `term(left[k], right[k])`, in an order that the compiler can vectorise.
#[inline(always)]
pub fn sum_of<T: Copy, U: Copy, S>(left: &[T], right: &[U], term: impl Fn(T, U) -> S) -> S
where
    S: Copy + Default + std::ops::AddAssign,
{
    let (left_blocks, left_rest) = left.as_chunks::<LANES>();
    let (right_blocks, right_rest) = right[..left.len()].as_chunks::<LANES>();
    let mut sums = [S::default(); LANES];
    for (x, y) in left_blocks.iter().zip(right_blocks) {
        for lane in 0..LANES {
            sums[lane] += term(x[lane], y[lane]);
        }
    }
    // A compiler that sees the last additions fits the loop to them, two lanes at a time.
    let mut sums = std::hint::black_box(sums);
    let mut rest = S::default();
    for (&x, &y) in left_rest.iter().zip(right_rest) {
        rest += term(x, y);
    }
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            sums[lane] += sums[lane + width];
        }
    }
    rest += sums[0];
    rest
}

/// Σ `term(left[k], lines[·][order[k]])`, where `order` stays within the equally long `lines`.
#[inline(always)]
pub fn sum_in_order<const N: usize>(
    left: &[f64],
    lines: [&[f64]; N],
    order: &[u32],
    term: impl Fn(f64, [f64; N]) -> f64,
) -> f64 {
    const BLOCK: usize = 8;
    let lines = lines.map(|line| &line[..lines[0].len()]);
    lines.into_iter().for_each(touch);
    let pick = |l: u32| lines.map(|line| line[l as usize]);
    let (left_blocks, left_rest) = left.as_chunks::<BLOCK>();
    let (order_blocks, order_rest) = order[..left.len()].as_chunks::<BLOCK>();
    let mut sums = [0.0; BLOCK];
    for (left, order) in left_blocks.iter().zip(order_blocks) {
        // With all bounds checked first, the arithmetic is free to run side by side.
        let mut picked = [[0.0; N]; BLOCK];
        for lane in 0..BLOCK {
            picked[lane] = pick(order[lane]);
        }
        for lane in 0..BLOCK {
            sums[lane] += term(left[lane], picked[lane]);
        }
    }
    let rest = left_rest.iter().zip(order_rest).map(|(&x, &l)| term(x, pick(l)));
    std::hint::black_box(sums).into_iter().chain(rest).sum()
}

/// Brings `values` into the cache in one sweep, which is far quicker than by scattered reads.
#[inline(always)]
pub fn touch<T: Copy>(values: &[T]) {
    values.iter().step_by(64 / size_of::<T>()).for_each(|&value| _ = std::hint::black_box(value));
}

/// Adds `factor` × `values` to `sum`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn add_scaled(sum: &mut [f32], factor: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// Appends to `found` every column whose cost plus price is at most `limit`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn columns_up_to(costs: &[f32], prices: &[f32], limit: f32, found: &mut Vec<u32>) {
    let (blocks, _) = costs.as_chunks::<LANES>();
    for (block, (costs, prices)) in blocks.iter().zip(prices.as_chunks::<LANES>().0).enumerate() {
        push_bits(block, bits_where(|lane| costs[lane] + prices[lane] <= limit), found);
    }
    let rest = blocks.len() * LANES..costs.len();
    found.extend(rest.filter(|&j| costs[j] + prices[j] <= limit).map(|j| j as u32));
}

/// Appends to `found` every column whose value is below `limit`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn columns_below(values: &[f32], limit: f32, found: &mut Vec<u32>) {
    places_where(values, |value| value < limit, found);
}

/// Appends to `found` the place of each of `values` that passes `test`, where few do.
#[inline(always)]
pub fn places_where<T: Copy>(values: &[T], test: impl Fn(T) -> bool, found: &mut Vec<u32>) {
    let (blocks, _) = values.as_chunks::<LANES>();
    for (block, values) in blocks.iter().enumerate() {
        push_bits(block, bits_where(|lane| test(values[lane])), found);
    }
    let rest = blocks.len() * LANES..values.len();
    found.extend(rest.filter(|&at| test(values[at])).map(|at| at as u32));
}

#[inline(always)]
fn push_bits(block: usize, mut bits: u16, found: &mut Vec<u32>) {
    while bits != 0 {
        found.push((block * LANES) as u32 + bits.trailing_zeros());
        bits &= bits - 1;
    }
}

/// e to a `power` between −80 and 80, to four digits, in a form that the compiler vectorises.
#[inline(always)]
pub fn rough_exp(power: f32) -> f32 {
    // Adding this rounds to a whole number, which is then in the last bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = power * std::f32::consts::LOG2_E;
    let whole = power + ROUNDER;
    let rest = power - (whole - ROUNDER);
    let fraction = 1.0 + rest * (0.693_121 + rest * (0.242_226 + rest * 0.055_922));
    f32::from_bits(fraction.to_bits().wrapping_add(whole.to_bits() << 23))
}

/// Whether any of `values` is below `limit`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn any_below(values: &[f32], limit: f32) -> bool {
    values.iter().fold(false, |any, &value| any | (value < limit))
}

/// A bit for each lane that passes `test`.
#[inline(always)]
fn bits_where(test: impl Fn(usize) -> bool) -> u16 {
    let mut bits = 0;
    for lane in 0..LANES {
        bits |= u16::from(test(lane)) << lane;
    }
    bits
}

/// The least cost plus price in each lane of a row.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn least_of_lanes(costs: &[f32], prices: &[f32]) -> [f32; LANES] {
    let lower = |least: &mut f32, value: f32| *least = if value < *least { value } else { *least };
    let (cost_blocks, cost_rest) = costs.as_chunks::<LANES>();
    let (price_blocks, price_rest) = prices[..costs.len()].as_chunks::<LANES>();
    let mut leasts = [f32::INFINITY; LANES];
    for (costs, prices) in cost_blocks.iter().zip(price_blocks) {
        for lane in 0..LANES {
            lower(&mut leasts[lane], costs[lane] + prices[lane]);
        }
    }
    // Indexing the same array by a variable would keep it out of registers above.
    let mut all = std::hint::black_box(leasts);
    for (least, (cost, price)) in all.iter_mut().zip(cost_rest.iter().zip(price_rest)) {
        lower(least, cost + price);
    }
    all
}
