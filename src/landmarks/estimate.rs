//! Where one template puts its landmarks on a target.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::settings::LandmarkSettings;
use super::tuning::{BENDING_ADVANTAGE, DISTORTION_SAMPLES, SURELY_RIGID};
use crate::base::{Result, Run, gather};
use crate::collection::Specimen;
use crate::geometry::{Mesh, Point, PointTree, Repaired, geodesic_distances};
use crate::options::Metric;
use crate::registration::{Deformation, Tiles};
use crate::shapes::{PreparedShape, ShapeMatch, match_within, transfer_points};

/// A template or a target, prepared for matching.
pub(super) struct Subject<'a> {
    pub shape: Repaired,
    name: String,
    mesh: Cow<'a, Mesh>,
    specimen: Specimen,
    tiles: Tiles,
    /// Made when a pair first needs it.
    bendable: OnceLock<PreparedShape>,
}

impl<'a> Subject<'a> {
    /// About the bytes that one keeps.
    pub fn bytes(mesh: &Mesh) -> f64 {
        2.0 * Repaired::memory(mesh) + 2e7
    }

    pub fn new(
        mesh: Cow<'a, Mesh>,
        name: &str,
        settings: &LandmarkSettings,
        run: &Run,
    ) -> Result<Self> {
        let (shape, specimen) = settings.rigid.prepare(&mesh, name, run)?;
        let tiles = Tiles::new(&shape, run)?;
        Ok(Self { shape, name: name.into(), mesh, specimen, tiles, bendable: OnceLock::new() })
    }

    fn bendable(&self, settings: &LandmarkSettings, run: &Run) -> Result<&PreparedShape> {
        if let Some(prepared) = self.bendable.get() {
            return Ok(prepared);
        }
        let prepared = PreparedShape::prepare(&self.mesh, &self.name, &settings.bending, run)?;
        Ok(self.bendable.get_or_init(|| prepared))
    }
}

pub(super) struct Estimate {
    /// The image of each placed landmark, with the target at area 1. It may lie off the surface.
    pub images: Vec<Option<Point>>,
    pub mirrored: bool,
    pub bent: bool,
}

/// Carries `landmarks` from the first of `pair` to the second, in the way that suits the two.
pub(super) fn estimate(
    pair: [&Subject; 2],
    landmarks: &[[f64; 3]],
    settings: &LandmarkSettings,
    run: &Run,
) -> Result<Estimate> {
    let [template, target] = pair;
    if settings.metric == Some(Metric::Geodesic) {
        return by_bending(pair, &bending_match(pair, settings, run)?, landmarks, run);
    }
    let (motion, distance) = settings.rigid.motion([&template.specimen, &target.specimen], run)?;
    let fit = Deformation::fitted(&template.tiles, &target.tiles, &motion, run)?;
    if settings.metric.is_none() && distance > SURELY_RIGID {
        let found = bending_match(pair, settings, run)?;
        let [fitted, bent] = distortions(pair, &fit, &found, settings, run)?;
        if bent < BENDING_ADVANTAGE * fitted {
            return by_bending(pair, &found, landmarks, run);
        }
    }
    let image = |&point: &[f64; 3]| template.shape.inward(point).map(|point| fit.apply(&point));
    let images = gather(landmarks.iter().map(image), run)?;
    Ok(Estimate { images, mirrored: motion.is_mirrored(), bent: false })
}

fn bending_match(
    pair: [&Subject; 2],
    settings: &LandmarkSettings,
    run: &Run,
) -> Result<ShapeMatch> {
    let prepared = [pair[0].bendable(settings, run)?, pair[1].bendable(settings, run)?];
    match_within(prepared, &settings.bending, run)
}

fn by_bending(
    pair: [&Subject; 2],
    found: &ShapeMatch,
    landmarks: &[[f64; 3]],
    run: &Run,
) -> Result<Estimate> {
    let images = transfer_points(pair.map(|side| &*side.mesh), &found.images, landmarks, run)?;
    let images = gather(images.into_iter().map(|image| pair[1].shape.inward(image)), run)?;
    Ok(Estimate { images, mirrored: found.mirrored, bent: true })
}

/// By how much `fit`, and by how much `found`, change the distances along the surface.
fn distortions(
    pair: [&Subject; 2],
    fit: &Deformation,
    found: &ShapeMatch,
    settings: &LandmarkSettings,
    run: &Run,
) -> Result<[f64; 2]> {
    let (from, to) = (pair[0].bendable(settings, run)?, pair[1].bendable(settings, run)?);
    let (source, target) = (from.surface(), to.surface());
    let samples: Vec<u32> = (0..DISTORTION_SAMPLES.min(source.count()) as u32).collect();
    let before = geodesic_distances(&source.graph, &samples, run)?;
    let nodes = PointTree::new(&target.positions, run)?;
    let distortion = |image: &dyn Fn(usize) -> Point| {
        let images: Vec<u32> = (0..samples.len()).map(|i| nodes.nearest(&image(i)).0).collect();
        let after = geodesic_distances(&target.graph, &images, run)?;
        let all_pairs = (0..samples.len()).flat_map(|i| (0..i).map(move |k| (i, k)));
        let change = |(i, k): (usize, usize)| before[(i, k)] - after[(images[i] as usize, k)];
        let squares: f64 = all_pairs.map(|pair| f64::from(change(pair)).powi(2)).sum();
        Ok(squares.sqrt() / samples.len() as f64)
    };
    let matched = |sample: usize| {
        let vertex = from.shape.origins[source.vertices[sample] as usize];
        to.shape.inward(found.images[vertex as usize]).unwrap_or_default()
    };
    Ok([distortion(&|sample| fit.apply(&source.positions[sample]))?, distortion(&matched)?])
}
