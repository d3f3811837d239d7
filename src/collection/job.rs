use std::borrow::Cow;

use super::alignment::PairAlignment;
use super::pair;
use super::pairs::{all_pairs, for_each_pair, pair_count};
use super::points::MeshSource;
use super::records::{Key, PairResults, record};
use super::result::Collection;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use super::summary::{SynchronisedPairs, summarise};
use super::synchronisation::synchronise;
use super::table::Table;
use super::tuning::NODES;
use crate::base::{Error, Result, Run, invalid, memory};
use crate::geometry::Mesh;
use crate::options::{Job, Options};
use crate::registration::Deformation;

/// Preparing a shape takes about as long as this many pairs.
const PREPARATION_IN_PAIRS: f64 = 4.0;
/// Fitting the template to a shape takes about as long as this many.
const FIT_IN_PAIRS: f64 = 25.0;
/// Synchronisation takes about this share of the pairs' time.
const SYNCHRONISING_SHARE: f64 = 0.05;
/// With size kept, shapes that differ by more than this must be in different units.
const MOST_SIZE_RATIO: f64 = 1e6;

/// The steps of [`match_collection`](crate::match_collection), for callers that read their shapes one by one or store the
/// pairs as they finish.
pub struct CollectionJob {
    /// The pairs that are known so far.
    pub results: PairResults,
    /// How many of them this job has matched.
    pub computed: usize,
    /// The job's limits, cancel flag and threads.
    pub run: Run,
    /// The shape whose samples become the corresponding points. `None`: the most central one.
    pub template: Option<usize>,
    settings: CollectionSettings,
    /// The shares of the progress at which the pairs, their synchronisation and the fits start.
    stages: [f64; 3],
}

impl CollectionJob {
    /// A job on this many `shapes` and `pairs` of them.
    pub fn new(shapes: usize, pairs: usize, options: &Options) -> Result<Self> {
        let (run, settings) =
            (Job::MatchCollection.begin(options)?, CollectionSettings::new(options)?);
        let (shapes, pairs, samples) = (shapes as f64, pairs as f64, settings.samples as f64);
        let largest = samples.max(options.start_size.unwrap_or(0).min(NODES) as f64);
        let one_pair = 40.0 * largest * largest + 300.0 * options.starts.unwrap_or(0) as f64;
        let bytes = shapes * (Specimen::bytes(&settings) + 260.0 * samples)
            + pairs * (700.0 + 8.0 * samples)
            + one_pair.max(Deformation::BYTES) * pairs.min(run.threads() as f64);
        run.require_memory("the collection", bytes)?;
        let steps = [PREPARATION_IN_PAIRS * shapes, pairs, SYNCHRONISING_SHARE * pairs];
        let total = steps.iter().sum::<f64>() + FIT_IN_PAIRS * shapes + 1.0;
        let stages = [1, 2, 3].map(|done| steps[..done].iter().sum::<f64>() / total);
        let results = PairResults::default();
        Ok(Self { results, computed: 0, run, template: None, settings, stages })
    }

    /// A job on all pairs of this many `shapes`.
    pub fn for_all_pairs(shapes: usize, options: &Options) -> Result<Self> {
        Self::new(shapes, pair_count(shapes), options)
    }

    /// Prepares `count` shapes on all threads. `load` gives a shape's name and mesh, which is
    /// dropped once it is prepared. A shape that fails does not hold up the others.
    pub fn prepare<'a>(
        &self,
        count: usize,
        load: impl Fn(usize, &Run) -> Result<(String, Cow<'a, Mesh>)> + Sync,
    ) -> Result<Vec<Result<Specimen>>> {
        let (run, quiet) = (self.run.part(0.0, self.stages[0]), self.run.quiet());
        run.try_map(count, |index| {
            run.report("preparing shapes", index as f64 / count as f64);
            let prepared = load(index, &quiet).and_then(|(name, mesh)| {
                let shape = Specimen::repaired(&mesh, &name, &self.settings, &quiet)?;
                Specimen::new((&mesh, &name), &shape, &self.settings, &quiet)
            });
            match prepared {
                Err(Error::Stopped(reason)) => Err(Error::Stopped(reason)),
                outcome => Ok(outcome),
            }
        })
    }

    /// Prepares the `chosen` ones of `meshes`, and fails if any does.
    pub fn prepare_meshes(&self, meshes: &[Mesh], chosen: &[usize]) -> Result<Vec<Specimen>> {
        let load = |at: usize, _: &Run| {
            Ok((format!("shapes[{}]", chosen[at]), Cow::Borrowed(&meshes[chosen[at]])))
        };
        self.prepare(chosen.len(), load)?.into_iter().collect()
    }

    /// Matches those of `pairs` that are not yet known, and hands each new record to `keep` as soon
    /// as it is done, on any thread. The shapes must have been prepared by this job.
    pub fn match_pairs(
        &mut self,
        shapes: &[Specimen],
        pairs: &[[u32; 2]],
        keep: &(dyn Fn(&[u8]) -> Result<()> + Sync),
    ) -> Result<()> {
        require_like_sizes(shapes)?;
        if let Some(template) = self.template.filter(|&template| template >= shapes.len()) {
            let count = shapes.len();
            return Err(invalid!("the template is shape {template}, of only {count}"; template));
        }
        let mut missing = Vec::new();
        for (step, pair) in pairs.iter().enumerate() {
            self.run.check_at(step)?;
            let [Some(first), Some(second)] = pair.map(|shape| shapes.get(shape as usize)) else {
                return Err(invalid!("there is no pair {pair:?} among {} shapes", shapes.len()));
            };
            if !self.is_known([first, second]) {
                memory::reserve(&mut missing, 1)?;
                let in_order = first.comes_before(second);
                missing.push(if in_order { [first, second] } else { [second, first] });
            }
        }
        let search = |&pair: &[&Specimen; 2], run: &Run| {
            let alignment = pair::search(pair, &self.settings, run)?;
            keep(&record(&self.key(pair), &alignment)).map(|()| alignment)
        };
        let (found, done) =
            for_each_pair(&missing, search, &self.run.part(self.stages[0], self.stages[1]));
        self.computed += done;
        for (pair, alignment) in missing.into_iter().zip(found?) {
            self.results.0.insert(self.key(pair), alignment);
        }
        Ok(())
    }

    /// Matches the pairs of `shapes` that are still missing, synchronises them all, and sums up.
    /// That needs their `meshes` once more.
    pub fn finish(mut self, shapes: Vec<Specimen>, meshes: MeshSource) -> Result<Collection> {
        let pairs = all_pairs(shapes.len())?;
        self.match_pairs(&shapes, &pairs, &|_| Ok(()))?;
        let mut table =
            Table { count: shapes.len(), alignments: memory::with_capacity(pairs.len())? };
        for (step, pair) in pairs.iter().enumerate() {
            self.run.check_at(step)?;
            let known = self.known(pair.map(|shape| &shapes[shape as usize]));
            let (found, is_reversed) = known.expect("every pair has just been matched");
            table.alignments.push(if is_reversed { found.reversed() } else { found.clone() });
        }
        self.results = PairResults::default();

        let Self { run, settings, stages: [_, synchronising_from, fits_from], computed, .. } = self;
        let part = run.part(synchronising_from, fits_from);
        let synchronised =
            synchronise(&Vec::from_iter(&shapes), &pairs, &mut table, &settings, &part)?;
        let all = SynchronisedPairs { shapes, table, synchronised, computed };
        summarise(all, self.template, meshes, &settings, &run.part(fits_from, 1.0))
    }

    /// Whether the result of `pair` is among those known.
    pub fn is_known(&self, pair: [&Specimen; 2]) -> bool {
        self.known(pair).is_some()
    }

    fn key(&self, [source, target]: [&Specimen; 2]) -> Key {
        [self.settings.fingerprint, source.fingerprint, target.fingerprint]
    }

    /// A pair's result, and whether it runs from the second shape to the first.
    fn known(&self, [first, second]: [&Specimen; 2]) -> Option<(&PairAlignment, bool)> {
        [([first, second], false), ([second, first], true)].into_iter().find_map(
            |(pair, is_reversed)| {
                let alignment = self.results.0.get(&self.key(pair))?;
                alignment.fits(pair).then_some((alignment, is_reversed))
            },
        )
    }
}

fn require_like_sizes(shapes: &[Specimen]) -> Result<()> {
    let by_size = |a: &&Specimen, b: &&Specimen| a.size.total_cmp(&b.size);
    match shapes.iter().min_by(by_size).zip(shapes.iter().max_by(by_size)) {
        Some((small, large)) if large.size > MOST_SIZE_RATIO * small.size => Err(invalid!(
            "scale is keep, but {} is {:.0e} times as large as {}; are their units the same?",
            large.name,
            large.size / small.size,
            small.name
        )),
        _ => Ok(()),
    }
}
