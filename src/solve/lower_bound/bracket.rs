//! The best map so far, and an energy that no map is below.

/// Energies that differ by less than this share are equal.
const ROUNDING: f64 = 1e-12;

/// Makes a map of a search whole and valid, and gives it with its true energy, which may be +infinity.
pub type Finish<'a> = &'a dyn Fn(&[u32]) -> (Vec<u32>, f64);

#[derive(Clone)]
pub struct Bracket<'a> {
    finish: Finish<'a>,
    pub map: Vec<u32>,
    pub energy: f64,
    bound: f64,
    /// The energies of two finished maps differ by a multiple of this, if it is not 0.
    pub grain: f64,
    /// Nobody wants a map with a higher energy.
    at_most: f64,
}

impl<'a> Bracket<'a> {
    pub fn new(finish: Finish<'a>, start: &[u32], grain: f64, at_most: Option<f64>) -> Self {
        let ((map, energy), at_most) = (finish(start), at_most.unwrap_or(f64::INFINITY));
        Self { finish, map, energy, bound: f64::NEG_INFINITY, grain, at_most }
    }

    /// Takes `map` if it is better.
    pub fn offer(&mut self, map: &[u32]) {
        let (map, energy) = (self.finish)(map);
        if energy < self.energy {
            (self.map, self.energy) = (map, energy);
        }
    }

    pub fn raise(&mut self, bound: f64) {
        self.bound = self.bound.max(bound);
    }

    /// The highest energy that is still looked for.
    pub fn cutoff(&self) -> f64 {
        let better = match self.energy.is_finite() {
            true => self.energy - (0.999 * self.grain).max(ROUNDING * self.energy.abs()),
            false => f64::MAX,
        };
        better.next_down().min(self.at_most + ROUNDING * self.at_most.abs())
    }

    /// Whether there is nothing left to look for.
    pub fn is_closed(&self) -> bool {
        self.bound > self.cutoff()
    }

    pub fn is_optimal(&self) -> bool {
        Self { at_most: f64::INFINITY, map: Vec::new(), ..*self }.is_closed()
    }

    /// Whether every map is above `at_most`.
    pub fn is_beyond(&self) -> bool {
        self.is_closed() && self.energy > self.at_most + ROUNDING * self.at_most.abs()
    }

    /// The bound, raised to the next energy that a map can have.
    pub fn lower_bound(&self) -> f64 {
        if self.is_optimal() {
            return self.energy;
        }
        let grains = ((self.energy - self.bound) / self.grain + 1e-3).floor();
        // Sums of halves and quarters have no rounding.
        let is_exact = [self.grain, self.energy].iter().all(|x| (1024.0 * x).fract() == 0.0);
        let margin = if is_exact { 0.0 } else { ROUNDING * (self.energy.abs() + self.bound.abs()) };
        if grains < 1e9 { self.energy - grains * self.grain - margin } else { self.bound }
    }

    /// Runs a `search` on only some of the pairs, whose bounds say nothing of the others.
    pub fn on_some_pairs<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let bound = self.bound;
        let outcome = search(self);
        self.bound = bound;
        outcome
    }
}
