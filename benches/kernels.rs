//! The hot kernels beside this machine's measured multiply-add rate and memory bandwidth.

use std::hint::black_box;
use std::time::Instant;

use pcgm::internal::{
    LANES, OuterProduct, OuterProducts, best_two, pairwise_value, shuffled, zero_prices,
};
use pcgm::{EnergyKind, Matrix, Result, Run};

/// The best rate of `job`, which does `amount` of work, in 10⁹ a second.
fn rate(amount: usize, mut job: impl FnMut()) -> f64 {
    let (begin, mut best) = (Instant::now(), f64::INFINITY);
    while begin.elapsed().as_secs_f64() < 0.5 {
        let start = Instant::now();
        job();
        best = best.min(start.elapsed().as_secs_f64());
    }
    amount as f64 / best / 1e9
}

/// Independent chains that touch no memory. AVX2 has the registers for 96, and AVX-512 needs 192 to
/// fill its multiply-add units.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
fn multiply_adds<const CHAINS: usize>(rounds: usize) -> [f32; CHAINS] {
    let (mut sums, factor, term) = black_box(([1.0_f32; CHAINS], 0.5, 1.0));
    for _ in 0..rounds {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, term);
        }
    }
    sums
}

/// Reads every byte, and does next to nothing with it.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn read_through(words: &[u32]) -> [u32; 2 * LANES] {
    let mut any = [0; 2 * LANES];
    for block in words.as_chunks::<{ 2 * LANES }>().0 {
        for (any, word) in any.iter_mut().zip(block) {
            *any |= word;
        }
    }
    any
}

fn bandwidth(words: &[u32]) -> f64 {
    rate(size_of_val(words), || _ = black_box(read_through(black_box(words))))
}

fn row(kernel: &str, n: usize, reached: f64, limit: f64, unit: &str) {
    let share = 100.0 * reached / limit;
    println!("| {kernel} | {n} | {reached:.1} {unit} | {limit:.1} {unit} | {share:.0}% |");
}

fn main() -> Result<()> {
    let (run, mut random) = (Run::serial(), pcgm::internal::stream(0, 0));
    let peak = rate(96 * 100_000, || _ = black_box(multiply_adds::<96>(100_000)))
        .max(rate(192 * 100_000, || _ = black_box(multiply_adds::<192>(100_000))));
    println!("| Kernel | n | Reaches | The machine's limit | Share |\n|---|---|---|---|---|");
    for n in [300, 1000, 4000] {
        let doubles = Matrix::from_fn(n, n, |_, _| pcgm::internal::normal(&mut random))?;
        let singles = doubles.map(|value| value as f32)?;
        let (mut sum, mut products) = (Matrix::zeros(n, n)?, OuterProducts::default());
        let term = |k| OuterProduct::new(singles.row(k), singles.row(n - 1 - k));
        let product = rate(n * n * n, || _ = products.add(&mut sum, 1.0, n, term, &run));
        row("gradient product", n, product, peak, "G multiply-adds/s");

        let mut prices = Vec::new();
        zero_prices(&mut prices, n);
        let scan = || (0..n).for_each(|i| _ = black_box(best_two(singles.row(i), &prices, None)));
        let limit = bandwidth(bytemuck::cast_slice(singles.values()));
        row("auction's row scan", n, rate(4 * n * n, scan), limit, "GB/s");

        let both = [doubles.values(), doubles.values()].concat();
        let (other, map) = (doubles.try_clone()?, shuffled(n, n, &mut random));
        let energy =
            || _ = black_box(pairwise_value(&doubles, &other, EnergyKind::Distortion, &map));
        let limit = bandwidth(bytemuck::cast_slice(&both));
        row("energy of a map", n, rate(16 * n * n, energy), limit, "GB/s");
    }
    Ok(())
}
