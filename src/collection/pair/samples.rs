//! The concave matching of a rigid pair's samples.

use std::borrow::Cow;

use crate::base::{Matching, Matrix, Result, Run};
use crate::collection::settings::CollectionSettings;
use crate::collection::specimen::Specimen;
use crate::geometry::Point;
use crate::options::{EnergyKind, Kernel};
use crate::problem::Pairwise;
use crate::registration::Motion;
use crate::solve::{Algorithm, Descent, Effort, Start};

/// As many leading nodes of either shape, and the distortion of a bijection between them.
pub(super) struct SamplePair<'a> {
    pub source: &'a [Point],
    pub target: &'a [Point],
    energy: Pairwise<'static>,
    descent: Descent,
}

impl<'a> SamplePair<'a> {
    pub fn new(
        pair: [&'a Specimen; 2],
        count: usize,
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Self> {
        let count = count.min(pair[0].positions.len()).min(pair[1].positions.len());
        let [source, target] = pair.map(|shape| &shape.positions[..count]);
        let kernel = settings.options.kernel.unwrap_or(Kernel::Distance);
        let affinities = |points: &[Point]| -> Result<Cow<Matrix>> {
            let mut matrix = Matrix::zeros(count, count)?;
            for (i, from) in points.iter().enumerate() {
                run.check_at(i)?;
                let entries = matrix.row_mut(i).iter_mut().zip(points);
                entries.for_each(|(entry, to)| *entry = kernel.at((from - to).norm()));
            }
            Ok(Cow::Owned(matrix))
        };
        let (a, b) = (affinities(source)?, affinities(target)?);
        let energy = Pairwise::new(a, b, None, EnergyKind::Distortion, Matching::Bijective, run)?;
        Ok(Self { source, target, energy, descent: Descent::default() })
    }

    /// For each source sample under `motion`, the nearest target sample and its squared distance.
    fn nearest(&self, motion: &Motion) -> impl Iterator<Item = (u32, f64)> {
        self.source.iter().map(|point| {
            let moved = motion.apply(point);
            let gaps = (0..).zip(self.target.iter().map(|to| (to - moved).norm_squared()));
            gaps.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
        })
    }

    pub fn misfit(&self, motion: &Motion) -> f64 {
        self.nearest(motion).map(|(_, squared)| squared).sum()
    }

    /// The partner of each source sample, in the map that Frank-Wolfe reaches from `motion`.
    pub fn partners(&mut self, motion: &Motion, run: &Run) -> Result<Vec<Point>> {
        let nearest =
            self.nearest(motion).enumerate().map(|(i, (j, _))| run.check_at(i).map(|()| j));
        let start = Start::Map(nearest.collect::<Result<_>>()?);
        let found =
            self.descent.run(&self.energy, Algorithm::FrankWolfe, start, Effort::Quick, run)?;
        // A descent that was cut short must not be stored as the pair's result.
        run.check().map(|()| found.map.iter().map(|&j| self.target[j as usize]).collect())
    }
}
