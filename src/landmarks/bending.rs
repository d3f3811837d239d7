//! A template and a target as shapes that bend.

use super::settings::LandmarkSettings;
use super::subject::Subject;
use super::tuning::{DISTORTION_NOISE, DISTORTION_SAMPLES, EVEN_DISTORTION};
use crate::base::{Result, Run, gather};
use crate::geometry::{Point, PointTree, geodesic_distances};
use crate::shapes::{PreparedShape, ShapeMatch, match_within, transfer_points};
use crate::solve::beyond_chance;

/// What the shape matcher finds.
pub(super) struct Bending<'a> {
    pair: [&'a Subject<'a>; 2],
    prepared: [&'a PreparedShape; 2],
    pub found: ShapeMatch,
    /// By how much it changes the distances along the surface.
    pub distortion: f64,
}

impl<'a> Bending<'a> {
    pub fn new(pair: [&'a Subject<'a>; 2], settings: &LandmarkSettings, run: &Run) -> Result<Self> {
        let prepared @ [from, to] =
            [pair[0].bendable(settings, run)?, pair[1].bendable(settings, run)?];
        let found = match_within(prepared, &settings.bending, run)?;
        let image = |sample: usize| {
            let vertex = from.shape.origins[from.surface().vertices[sample] as usize];
            to.shape.inward(found.images[vertex as usize]).unwrap_or_default()
        };
        let distortion = distortion(prepared, image, run)?;
        Ok(Self { pair, prepared, found, distortion })
    }

    /// The distortion of the map that `carry`s the template onto the target.
    pub fn distortion_of(&self, carry: impl Fn(&Point) -> Point, run: &Run) -> Result<f64> {
        distortion(
            self.prepared,
            |sample| carry(&self.prepared[0].surface().positions[sample]),
            run,
        )
    }

    /// The image of each placed one of `landmarks`, with the target at area 1.
    pub fn images(&self, landmarks: &[[f64; 3]], run: &Run) -> Result<Vec<Option<Point>>> {
        let meshes = self.pair.map(|side| &*side.mesh);
        let images = transfer_points(meshes, &self.found.images, landmarks, run)?;
        gather(images.into_iter().map(|image| self.pair[1].shape.inward(image)), run)
    }

    /// The probability that a landmark is right. Even a right map puts some astray, and the more so
    /// the more it distorts.
    pub fn confidence(&self) -> f64 {
        self.found.confidence
            * beyond_chance((EVEN_DISTORTION - self.distortion) / DISTORTION_NOISE)
    }
}

fn distortion(
    shapes: [&PreparedShape; 2],
    image: impl Fn(usize) -> Point,
    run: &Run,
) -> Result<f64> {
    let [source, target] = shapes.map(PreparedShape::surface);
    let samples: Vec<u32> = (0..DISTORTION_SAMPLES.min(source.count()) as u32).collect();
    let before = geodesic_distances(&source.graph, &samples, run)?;
    let nodes = PointTree::new(&target.positions, run)?;
    let images: Vec<u32> = (0..samples.len()).map(|i| nodes.nearest(&image(i)).0).collect();
    let after = geodesic_distances(&target.graph, &images, run)?;
    let all_pairs = (0..samples.len()).flat_map(|i| (0..i).map(move |k| (i, k)));
    let change = |(i, k): (usize, usize)| before[(i, k)] - after[(images[i] as usize, k)];
    let squares: f64 = all_pairs.map(|pair| f64::from(change(pair)).powi(2)).sum();
    Ok(squares.sqrt() / samples.len() as f64)
}
