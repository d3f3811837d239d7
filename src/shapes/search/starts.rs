//! Maps for the race to start from.

use std::f32::consts::TAU;

use crate::base::random;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::{Side, Vector};
use crate::shapes::tuning::{HANDLES, NORMAL_REACH, TRIPLES, TURNS};
use crate::solve::race::starts::{FEATURES, sampled};

/// Samples as seen from a handle: their distance, and their position in a frame on its normal.
type View = Vec<(f32, Vector)>;

/// The starts of a race on the first `sizes` samples: overlays, and then the paper's triples.
pub(crate) struct Starts<'a> {
    pairing: &'a Pairing<'a>,
    sizes: [usize; 2],
    overlays: Overlays,
    overlay_count: usize,
    count: usize,
}

impl<'a> Starts<'a> {
    pub fn new(
        pairing: &'a Pairing<'a>,
        sizes: [usize; 2],
        count: usize,
        handedness: &'static [bool],
    ) -> Self {
        let wanted = count - (TRIPLES * count as f32) as usize;
        let overlays = Overlays::new(pairing, sizes, wanted.div_ceil(handedness.len()), handedness);
        Self { pairing, sizes, overlay_count: overlays.count().min(wanted), overlays, count }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn start(&self, index: usize) -> Vec<u32> {
        if index < self.overlay_count {
            return self.overlays.start(index);
        }
        let [n, m] = self.sizes;
        let features = (FEATURES.min(n), FEATURES.min(m));
        let distance = self.pairing.sides[0].between_samples();
        sampled(n, features, distance, &mut random::stream(self.pairing.options.seed, index as u64))
    }
}

/// Starts that put a point on a point and a normal on a normal, with some turn about it. Unlike
/// triples they keep, or reverse, orientation by construction.
struct Overlays {
    sources: Vec<View>,
    targets: Vec<View>,
    handedness: &'static [bool],
}

impl Overlays {
    /// About `count` starts for each handedness, on the first `sizes` samples.
    fn new(
        pairing: &Pairing,
        sizes: [usize; 2],
        count: usize,
        handedness: &'static [bool],
    ) -> Self {
        let [source, target] = &pairing.sides;
        let places = count.div_ceil(HANDLES * TURNS).min(target.sampled.count());
        let handles = source.central(pairing.settings.start_size, HANDLES);
        // The middle of one shape goes to the more central half of the other.
        let places = target.central(2 * places, places);
        Self {
            sources: handles.into_iter().map(|handle| view(source, handle, sizes[0])).collect(),
            targets: places.into_iter().map(|place| view(target, place, sizes[1])).collect(),
            handedness,
        }
    }

    fn count(&self) -> usize {
        self.sources.len() * self.targets.len() * TURNS * self.handedness.len()
    }

    /// Start number `index`, which sends each source sample to the target that looks most like it.
    fn start(&self, mut index: usize) -> Vec<u32> {
        let mut digit = |base: usize| {
            let digit = index % base;
            index /= base;
            digit
        };
        let flip = if self.handedness[digit(self.handedness.len())] { -1.0 } else { 1.0 };
        let (sin, cos) = (TAU * digit(TURNS) as f32 / TURNS as f32).sin_cos();
        let (from, to) =
            (&self.sources[digit(self.sources.len())], &self.targets[digit(self.targets.len())]);
        let partner = |&(distance, p): &(f32, Vector)| {
            let turned = Vector::new(cos * p.x - sin * p.y, flip * (sin * p.x + cos * p.y), p.z);
            let cost =
                |(d, q): &(f32, Vector)| (d - distance).powi(2) + (q - turned).norm_squared();
            (0..).zip(to).min_by_key(|(_, seen)| cost(seen).to_bits()).map_or(0, |best| best.0)
        };
        from.iter().map(partner).collect()
    }
}

fn view(side: &Side, handle: u32, count: usize) -> View {
    let centre = side.nodes[handle as usize].position;
    let weight =
        |node: u32| (1.0 - (side.distance(node, handle) / NORMAL_REACH).powi(2)).max(0.0).powi(2);
    let near =
        (0..side.nodes.len() as u32).map(|node| side.nodes[node as usize].normal * weight(node));
    let frame = side.frame(handle, near.sum());
    let see = |node: usize| {
        (side.distance(node as u32, handle), frame * (side.nodes[node].position - centre))
    };
    (0..count).map(see).collect()
}
