use super::fingerprint::{self, Fingerprint};
use crate::base::{Result, invalid};
use crate::geometry::Cleaning;
use crate::options::{Kernel, Metric, Mirror, Options, Protocol, Scale};

const DEFAULT_SAMPLES: usize = 200;
const MOST_SAMPLES: usize = 10_000;
/// Raise this only if stored pairs would be wrong beside new ones, as after a change of what the
/// dissimilarity means. Users then lose their stored work, so the changelog must say so.
const METHOD_REVISION: u32 = 1;

/// The options of a collection, with its own defaults filled in.
pub(super) struct CollectionSettings {
    pub options: Options,
    pub samples: usize,
    /// Whether pairs are matched as rigid things. If not, they go through the shape matcher.
    pub rigid: bool,
    pub cleaning: Cleaning,
    /// Stands for everything that a pair's result depends on, beside its two shapes.
    pub fingerprint: Fingerprint,
}

impl CollectionSettings {
    pub fn new(given: &Options) -> Result<Self> {
        if given.mirror == Some(Mirror::Require) {
            return Err(invalid!("mirror is require, but not every pair can be a mirror image"));
        }
        let samples = given.samples.unwrap_or(DEFAULT_SAMPLES);
        if samples > MOST_SAMPLES {
            return Err(invalid!("samples is {samples}, but must be at most {MOST_SAMPLES}"));
        }
        let options = Options {
            metric: given.metric.or(Some(Metric::Euclidean)),
            mirror: given.mirror.or(Some(Mirror::Allow)),
            scale: given.scale.or(Some(Scale::Remove)),
            ..given.clone()
        };
        let Options { metric, mirror, scale, protocol, kernel, starts, start_size, seed, .. } =
            options;
        // Stored results are found by this text, so it must stay as it is.
        let text = format!(
            "{METHOD_REVISION} {:?} {:?} {seed}",
            [
                metric.map(Metric::name),
                mirror.map(Mirror::name),
                scale.map(Scale::name),
                Some(protocol.name()),
                kernel.map(Kernel::name)
            ],
            [options.samples, starts, start_size],
        );
        let rigid = metric == Some(Metric::Euclidean) && protocol == Protocol::Full;
        let cleaning = Cleaning { inner_walls: rigid, roughness: rigid };
        Ok(Self { options, samples, rigid, cleaning, fingerprint: fingerprint::of_text(&text) })
    }

    pub fn allows_mirror(&self) -> bool {
        self.options.mirror != Some(Mirror::Forbid)
    }
}
