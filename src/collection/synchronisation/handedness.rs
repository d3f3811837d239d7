//! Which pairs of rigid shapes may be mirror images.
//!
//! The mirror image of a skull fits another skull about as well as the skull does, and by chance
//! often better. So a pair may be mirrored only if both shapes differ from their own mirror images
//! by more than noise explains.

use crate::base::{Result, Run, quantile};
use crate::collection::alignment::PairAlignment;
use crate::collection::pair::rigid;
use crate::collection::settings::CollectionSettings;
use crate::collection::specimen::Specimen;
use crate::collection::table::Table;
use crate::collection::tuning::{
    DECISIVE_FOR_A_PAIR, DECISIVE_FOR_MANY, PLAIN_ASYMMETRY, SAMPLING_NOISE,
};
use crate::registration::{IcpFit, Motion};

pub(super) struct Handedness {
    /// For each shape, the reflection that lays it best on itself. Its distance is the asymmetry.
    reflections: Vec<IcpFit>,
    /// Shapes with more asymmetry than this have a left and a right form.
    bar: f64,
}

impl Handedness {
    pub fn new(
        shapes: &[&Specimen],
        table: &Table,
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Self> {
        let reflection = |shape: usize| rigid::best_fit([shapes[shape]; 2], &[true], settings, run);
        let reflections = run.try_map(shapes.len(), reflection)?;
        let mut asymmetries: Vec<f64> = reflections.iter().map(|fit| fit.distance).collect();
        let to_nearest = |i: usize| table.distance(i, table.neighbours(i, 1)[0]) / shapes[i].size;
        let mut gaps = run.try_map(shapes.len(), |i| Ok(to_nearest(i)))?;
        Ok(Self { reflections, bar: common_bar(&mut asymmetries, &mut gaps).min(PLAIN_ASYMMETRY) })
    }

    /// Whether both shapes of `pair` have a left and a right form, by their asymmetry alone.
    pub fn is_plain(&self, pair: [usize; 2]) -> bool {
        pair.iter().all(|&shape| self.reflections[shape].distance >= self.bar)
    }

    /// Whether `alignment` of the shapes `pair`, whose target has `size`, is mirrored on noise.
    pub fn rules_out(&self, pair: [usize; 2], size: f64, alignment: &PairAlignment) -> bool {
        let [first, second] = pair.map(|shape| self.reflections[shape].distance);
        // Among many pairs some fit well by chance, so one that speaks for itself needs more.
        let decisive = DECISIVE_FOR_A_PAIR * (self.reflections.len() as f64 - 1.0).sqrt();
        let own_bar = decisive * (alignment.distance / size).max(SAMPLING_NOISE);
        alignment.motion.is_mirrored() && first.min(second) < self.bar.min(own_bar)
    }

    /// The motion without a reflection that is most like `mirrored`, which starts at `source`.
    pub fn unmirrored(&self, source: usize, mirrored: &Motion) -> Motion {
        self.reflections[source].motion.then(mirrored)
    }
}

/// The bar that the collection as a whole earns, or infinity. Shapes with a left and a right form
/// all have about one asymmetry, well above the `gaps` to their nearest neighbours. An asymmetry
/// that is noise is no larger than those, or varies as much as it is large.
fn common_bar(asymmetries: &mut [f64], gaps: &mut [f64]) -> f64 {
    let others = asymmetries.len() as f64 - 1.0;
    let [low, high] = [0.25, 0.75].map(|share| quantile(asymmetries, share).unwrap_or(0.0));
    let noise = quantile(gaps, 0.5).unwrap_or(0.0).max(high - low).max(SAMPLING_NOISE);
    let decisive = DECISIVE_FOR_MANY + (DECISIVE_FOR_A_PAIR - DECISIVE_FOR_MANY) / others;
    if low > decisive * noise { low / 2.0 } else { f64::INFINITY }
}
