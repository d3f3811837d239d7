//! Clouds that differ by a strong stretch, as when one axis is in other units. No distances agree
//! then. They do once each cloud is whitened, so that it spreads alike in all directions.

use nalgebra::{DMatrix, DVector};

use super::sampled::SampledPair;
use super::scene::Scene;
use super::tuning::{BORNE_STRETCH, EXACT_SHARE, SLICE, STRETCHED_BATCHES};
use crate::base::{Matrix, Result, Run, or_if_stopped};
use crate::options::Model;
use crate::registration::{FEWEST_FOR_WARP, Found, PointCloud, SPACE};

/// Farther from the origin, a point is a stray that says nothing of a cloud's proportions.
const STRAY: f64 = 8.0;

/// The `hypotheses`, or those between the whitened clouds if they are far likelier.
pub fn as_stretched(scene: &Scene, hypotheses: Vec<Found>, run: &Run) -> Result<Vec<Found>> {
    let better = or_if_stopped(search(scene, &hypotheses[0], &run.quiet()), Some(None))?;
    Ok(better.unwrap_or(hypotheses))
}

fn search(scene: &Scene, best: &Found, run: &Run) -> Result<Option<Vec<Found>>> {
    let Scene { clouds: [source, target], rules, score, .. } = scene;
    let fewer = source.len().min(target.len());
    let may_stretch = rules.fits_scale && rules.model.is_none_or(|model| model >= Model::Affine);
    let is_whole =
        best.is_significant() && best.inliers.pairs.len() as f64 > EXACT_SHARE * fewer as f64;
    let has_model = rules.dimension() <= SPACE && fewer >= 2 * FEWEST_FOR_WARP;
    if !may_stretch || !has_model || is_whole || source.rank != target.rank {
        return Ok(None);
    }
    let whitenings @ [here, there] = &scene.clouds.map(Whitening::of);
    let ratios = here.spreads.iter().zip(&there.spreads).map(|(here, there)| here / there);
    let differ = range_of(ratios) > BORNE_STRETCH;
    // A stretch may also just swap the long side of a cloud for the short one.
    let may_differ = score.allowed.allows_most()
        && whitenings
            .iter()
            .all(|own| range_of(own.spreads.iter().copied()).powi(2) > BORNE_STRETCH);
    if !(differ || may_differ) || rules_stretch_out(best, source) {
        return Ok(None);
    }

    let clouds = [&here.applied(source, run)?, &there.applied(target, run)?];
    let whitened = Scene::new(clouds, score.allowed, scene.shortlist, scene.settings, run)?;
    let mut hypotheses = whitened.search(if differ { STRETCHED_BATCHES } else { 0 }, run)?;
    if SampledPair::detect(&whitened).is_some_and(|pair| pair.may_slide(&hypotheses[0])) {
        return Ok(None);
    }
    let Some(back) = there.onto(target, clouds[1]).try_inverse() else { return Ok(None) };
    // The stretch was fitted too.
    let freedom = (source.rank * (source.rank + 1) / 2 - 1) as f64;
    for found in &mut hypotheses {
        let fitted = &mut found.fitted;
        fitted.transform = &back * &fitted.transform * here.onto(source, clouds[0]);
        fitted.model = rules.model.unwrap_or(fitted.model.max(Model::Affine));
        found.evidence += freedom * fitted.noise.ln().min(0.0);
        found.inliers.calibration =
            scene.survey.calibrated(score, found.inliers.pairs.clone()).calibration;
    }
    let bar = best.evidence + rules.evidence_noise(fewer);
    Ok((hypotheses[0].is_significant() && hypotheses[0].evidence > bar).then_some(hypotheses))
}

/// Whether `found` is real, stretches little, and is more than a slice across a stretched axis.
fn rules_stretch_out(found: &Found, source: &PointCloud) -> bool {
    if !found.is_significant() {
        return false;
    }
    let (dimension, last) = (source.centre.len(), source.rank - 1);
    let matched = covariance(source, found.inliers.pairs.iter().map(|pair| pair[0] as usize));
    let stretches = found.fitted.transform.view((0, 0), (dimension, dimension)).singular_values();
    let thickness = stretches[last] * matched.singular_values()[last].sqrt();
    thickness > SLICE * found.fitted.noise && stretches[0] < BORNE_STRETCH * stretches[last]
}

/// The stretch that makes a cloud spread alike in all directions of its flat, and keeps its volume.
struct Whitening {
    matrix: DMatrix<f64>,
    /// The standard deviations along the principal axes of that flat, the most first.
    spreads: Vec<f64>,
}

impl Whitening {
    fn of(cloud: &PointCloud) -> Self {
        let members = (0..cloud.len()).filter(|&i| cloud.places[i].norm() < STRAY);
        let axes = covariance(cloud, members).svd(true, false);
        let variances = axes.singular_values.iter().take(cloud.rank);
        let spreads: Vec<f64> = variances.map(|variance| variance.sqrt().max(1e-9)).collect();
        let mean = spreads.iter().product::<f64>().powf(1.0 / cloud.rank as f64);
        let factor = |c: usize, _| spreads.get(c).map_or(1.0, |spread| mean / spread);
        let factors = DMatrix::from_diagonal(&DVector::from_fn(cloud.centre.len(), factor));
        let axes = axes.u.expect("the axes were asked for");
        Self { matrix: &axes * factors * axes.transpose(), spreads }
    }

    /// The whitened `cloud`, in about the caller's units.
    fn applied(&self, cloud: &PointCloud, run: &Run) -> Result<PointCloud> {
        let entry = |i: usize, c: usize| {
            let terms = cloud.coordinates.row(i).iter().zip(self.matrix.column(c));
            cloud.unit * terms.map(|(x, factor)| x * factor).sum::<f64>()
        };
        PointCloud::new(&Matrix::from_fn(cloud.len(), cloud.centre.len(), entry)?, run)
    }

    /// The homogeneous matrix from the coordinates of `cloud` to those of its `whitened` form.
    fn onto(&self, cloud: &PointCloud, whitened: &PointCloud) -> DMatrix<f64> {
        let last = cloud.centre.len();
        DMatrix::from_fn(last + 1, last + 1, |r, c| match (r == last, c == last) {
            (false, false) => self.matrix[(r, c)] * (cloud.unit / whitened.unit),
            (false, true) => -whitened.centre[r] / whitened.unit,
            (true, is_corner) => f64::from(is_corner),
        })
    }
}

fn covariance(cloud: &PointCloud, members: impl Iterator<Item = usize>) -> DMatrix<f64> {
    let rows: Vec<&[f64]> = members.map(|i| cloud.coordinates.row(i)).collect();
    let points =
        DMatrix::from_fn(rows.len(), cloud.centre.len(), |at, c| rows[at][c].clamp(-STRAY, STRAY));
    let mean = points.row_mean();
    points.tr_mul(&points) / rows.len() as f64 - mean.tr_mul(&mean)
}

/// The most of some positive `values` over the least.
fn range_of(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(0.0, f64::max) / values.fold(f64::INFINITY, f64::min)
}
