//! Checks that landmarks lie on their mesh, and names the likely cause if they do not.

use super::tuning::{EXPLAINED, FAR, FAR_ON_AVERAGE, SUSPECT, UNIT_RATIOS};
use crate::base::{Result, Run, gather, invalid};
use crate::geometry::{Point, Projector, Repaired};

/// The causes are tried on at most this many landmarks.
const MOST_TRIED: usize = 100;
const DOUBT: &str = "are they this mesh's own, in its frame (LPS or RAS) and in its unit?";

/// Fails unless the placed ones of `points` lie near `shape`, which errors call `name`.
pub(super) fn require_on_surface(
    points: &[[f64; 3]],
    shape: &Repaired,
    name: &str,
    run: &Run,
) -> Result<()> {
    let surface = Gaps { shape, projector: Projector::new(shape, run)? };
    let placed =
        || points.iter().enumerate().filter(|(_, point)| !point.iter().any(|x| x.is_nan()));
    let tried: Vec<[f64; 3]> = placed().map(|(_, &point)| point).take(MOST_TRIED).collect();
    let as_given = surface.mean(&tried, (1.0, 1.0));
    let too_far = |cause: &str| {
        let distance = as_given * shape.scale;
        invalid!("the landmarks of {name} lie {distance:.3} from its surface on average; {cause}")
    };
    if tried.len() >= 3
        && as_given > SUSPECT
        && let Some(change) = surface.explanation(&tried, as_given)
    {
        return Err(too_far(&cause(change)));
    }
    for (at, &point) in placed() {
        run.check_at(at)?;
        if surface.of(point) > FAR {
            let distance = surface.of(point) * shape.scale;
            return Err(invalid!(
                "landmarks{at} of {name} lies {distance:.3} from its surface; {DOUBT}"; at = [at]
            ));
        }
    }
    match tried.len() >= 3 && as_given > FAR_ON_AVERAGE {
        true => Err(too_far(DOUBT)),
        false => Ok(()),
    }
}

/// Whether any of `points` lies on a wall of `whole` that its `outer` surface lacks.
pub(super) fn lies_on_inner_wall(
    points: &[[f64; 3]],
    outer: &Repaired,
    whole: impl FnOnce() -> Result<Repaired>,
    run: &Run,
) -> Result<bool> {
    if outer.report.inner_faces == 0 {
        return Ok(false);
    }
    let whole = whole()?;
    let gaps = |shape| Projector::new(shape, run).map(|projector| Gaps { shape, projector });
    let (to_outer, to_any) = (gaps(outer)?, gaps(&whole)?);
    let is_inner =
        |&point: &[f64; 3]| to_outer.of(point) > SUSPECT.max(EXPLAINED * to_any.of(point));
    Ok(gather(points.iter().map(is_inner), run)?.contains(&true))
}

/// A factor on all coordinates, and the sign of x and y.
type Change = (f64, f64);

/// How far points in the caller's coordinates lie from a shape, at area 1.
struct Gaps<'a> {
    shape: &'a Repaired,
    projector: Projector<'a>,
}

impl Gaps<'_> {
    fn of(&self, point: [f64; 3]) -> f64 {
        let gap = |point: Point| (self.projector.nearest(&point).position - point).norm();
        self.shape.inward(point).map_or(f64::INFINITY, gap)
    }

    fn mean(&self, points: &[[f64; 3]], (factor, side): Change) -> f64 {
        let gap = |&[x, y, z]: &[f64; 3]| self.of([side * x, side * y, z].map(|x| x * factor));
        // Shrinking brings all points to one spot, so their gaps count as they were before it.
        points.iter().map(gap).sum::<f64>() / points.len() as f64 / factor.min(1.0)
    }

    /// The change of unit or frame that makes the mean gap of `points` far less than it is `as_given`.
    fn explanation(&self, points: &[[f64; 3]], as_given: f64) -> Option<Change> {
        let factors = UNIT_RATIOS.into_iter().flat_map(|ratio| [ratio, ratio.recip()]);
        let changes = [1.0].into_iter().chain(factors).flat_map(|by| [(by, 1.0), (by, -1.0)]);
        let means = changes.map(|change| (self.mean(points, change), change));
        let (least, change) = means.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (EXPLAINED * least < as_given).then_some(change)
    }
}

fn cause((factor, side): Change) -> String {
    let frame = "with x and y negated, so one of the two is in the frame RAS and the other in LPS";
    let unit = match factor < 1.0 {
        true => format!("when divided by {:.1}, so their unit is not the mesh's", factor.recip()),
        false => format!("when multiplied by {factor:.1}, so their unit is not the mesh's"),
    };
    match (factor == 1.0, side < 0.0) {
        (true, _) => format!("they fit {frame}"),
        (false, false) => format!("they fit {unit}"),
        (false, true) => format!("they fit {unit}, and {frame}"),
    }
}
