//! From the synchronised pairs to the results of a study.

use super::alignment::PairAlignment;
use super::confidence::Certainty;
use super::embedding::{Components, classical_scaling};
use super::flags;
use super::points::{CarriedPoints, MeshSource, carry_template};
use super::procrustes::{centroid_size, superimpose};
use super::result::Collection;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use super::synchronisation::Synchronised;
use super::table::Table;
use crate::base::{Matrix, Result, Run, StopReason, UNMATCHED, or_if_stopped};
use crate::geometry::Point;
use crate::options::Scale;

const SUGGESTED_TEMPLATES: usize = 5;

/// All that is known of a collection once its pairs are synchronised.
pub(super) struct SynchronisedPairs {
    pub shapes: Vec<Specimen>,
    pub table: Table,
    pub synchronised: Synchronised,
    pub computed: usize,
}

pub(super) fn summarise(
    SynchronisedPairs { shapes, table, synchronised, computed }: SynchronisedPairs,
    chosen_template: Option<usize>,
    meshes: MeshSource,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<Collection> {
    let (count, ranked) = (shapes.len(), by_centrality(&shapes, &table));
    let template = chosen_template.or(ranked.first().copied()).unwrap_or(0);
    let alignments: Vec<_> = (0..count).map(|i| table.between(template, i, &shapes)).collect();
    let carried = carry_template(&shapes, (template, &alignments), meshes, settings, run)?;
    let is_fitted = run.stop_reason() == StopReason::Converged;

    let mirrored = mirror_images(&alignments);
    let own_points = changed(&carried, |i, position| shapes[i].outward(position));
    let mut points = changed(&carried, |i, position| {
        let size = shapes[template].size * if mirrored[template] { -1.0 } else { 1.0 };
        size * alignments[i].motion.inverse().apply(position)
    });
    let aligned_points = as_rows(&points)?;
    let mean = superimpose(&mut points, settings.options.scale == Some(Scale::Keep));
    let procrustes = as_rows(&points)?;
    let components = Components::new(&procrustes, &mean, run)?;

    let size = |i: usize| shapes[i].scale * centroid_size(&carried[i].positions);
    let sizes: Vec<f64> = (0..count).map(size).collect();
    let misfits: Vec<f64> = carried.iter().map(|points| points.misfit).collect();
    let broken = if is_fitted { flags::broken(&misfits, template) } else { vec![false; count] };
    let known = (&shapes[..], synchronised.tree.as_ref());
    let certainty = run.check().and_then(|()| {
        Certainty::new(known, (template, &alignments), (&carried, &broken), settings, &run.quiet())
    });
    let Certainty { confidence, mirror_fits_better } =
        or_if_stopped(certainty, Some(Certainty::none(count)))?;
    let duplicate_of = flags::duplicates(&components.gram);
    let dissimilarity = Matrix::from_fn(count, count, |i, j| table.distance(i, j))?;
    let mut collection = Collection {
        embedding: classical_scaling(&dissimilarity, run)?,
        dissimilarity,
        mirrored,
        doubtful: synchronised.doubtful,
        template_shape: template as u32,
        suggested_templates: suggested(&ranked, &broken, &duplicate_of),
        correspondences: Matrix::from_fn(count, mean.len(), |i, at| carried[i].vertices[at])?,
        points: as_rows(&own_points)?,
        aligned_points,
        procrustes,
        mean_shape: mean.into_iter().map(Into::into).collect(),
        components: components.directions,
        scores: components.scores,
        variance_shares: components.variance_shares,
        other_unit: flags::in_another_unit(&sizes),
        sizes,
        misfits,
        broken,
        confidence,
        mirror_fits_better,
        duplicate_of,
        motions: Matrix::zeros(count, 12 * count)?,
        reports: shapes.iter().map(|shape| shape.report).collect(),
        computed,
        mended: synchronised.replaced,
        stop_reason: run.stop_reason(),
        table,
        shapes,
    };
    for (i, j) in (0..count).flat_map(|i| (0..count).map(move |j| (i, j))) {
        let motion = collection.motion(i, j)?;
        collection.motions.row_mut(i)[12 * j..][..12].copy_from_slice(motion.as_flattened());
    }
    Ok(collection)
}

/// The shapes by their sums of dissimilarities. In a tie, the order of the files does not count.
fn by_centrality(shapes: &[Specimen], table: &Table) -> Vec<usize> {
    let sums: Vec<f64> = (0..shapes.len()).map(|i| table.remoteness(i)).collect();
    let mut ranked: Vec<usize> = (0..shapes.len()).collect();
    ranked.sort_by(|&i, &j| {
        sums[i].total_cmp(&sums[j]).then(shapes[i].spread.total_cmp(&shapes[j].spread))
    });
    ranked
}

fn suggested(ranked: &[usize], broken: &[bool], duplicate_of: &[u32]) -> Vec<u32> {
    let original =
        |i: usize| if duplicate_of[i] == UNMATCHED { i } else { duplicate_of[i] as usize };
    let mut chosen: Vec<usize> = Vec::new();
    for &shape in ranked.iter().filter(|&&shape| !broken[shape]) {
        let is_new = chosen.iter().all(|&other| original(other) != original(shape));
        if is_new && chosen.len() < SUGGESTED_TEMPLATES {
            chosen.push(shape);
        }
    }
    chosen.into_iter().map(|shape| shape as u32).collect()
}

/// Whether each shape is the mirror image of most others, from the template's `alignments`.
fn mirror_images(alignments: &[PairAlignment]) -> Vec<bool> {
    let against_template = || alignments.iter().map(|alignment| alignment.motion.is_mirrored());
    // In a tie, the first shape counts as not mirrored.
    let casting_vote = usize::from(against_template().next() == Some(true));
    let votes = 2 * against_template().filter(|&is| is).count() + casting_vote;
    against_template().map(|is| is != (votes > alignments.len())).collect()
}

fn changed(carried: &[CarriedPoints], change: impl Fn(usize, &Point) -> Point) -> Vec<Vec<Point>> {
    let of_shape = |i: usize| carried[i].positions.iter().map(|point| change(i, point)).collect();
    (0..carried.len()).map(of_shape).collect()
}

fn as_rows(sets: &[Vec<Point>]) -> Result<Matrix> {
    let width = 3 * sets.first().map_or(0, Vec::len);
    Matrix::from_fn(sets.len(), width, |i, at| sets[i][at / 3][at % 3])
}
