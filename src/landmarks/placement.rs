//! Checks that landmarks lie on their mesh, and names the likely cause if they do not.

use super::tuning::{EXPLAINED, FAR, FAR_ON_AVERAGE, SUSPECT};
use crate::base::{Result, Run, invalid};
use crate::geometry::{Projector, Repaired};

/// The ratios between metres, inches, centimetres, millimetres and micrometres.
const UNIT_RATIOS: [f64; 5] = [10.0, 25.4, 100.0, 1e3, 1e6];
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
    let projector = Projector::new(shape, run)?;
    let gap = |point: [f64; 3]| {
        let inside = shape.inward(point);
        inside.map_or(f64::INFINITY, |point| (projector.nearest(&point).position - point).norm())
    };
    let placed =
        || points.iter().enumerate().filter(|(_, point)| !point.iter().any(|x| x.is_nan()));
    let tried: Vec<[f64; 3]> = placed().map(|(_, &point)| point).take(MOST_TRIED).collect();
    // Shrinking brings all points to one spot, so their gaps count as they were before it.
    let mean_gap = |(factor, side): (f64, f64)| {
        let changed = |&[x, y, z]: &[f64; 3]| [side * x, side * y, z].map(|x| x * factor);
        tried.iter().map(changed).map(gap).sum::<f64>() / tried.len() as f64 / factor.min(1.0)
    };
    let as_given = mean_gap((1.0, 1.0));
    let too_far = |cause: &str| {
        let distance = as_given * shape.scale;
        invalid!("the landmarks of {name} lie {distance:.3} from its surface on average; {cause}")
    };
    if tried.len() >= 3 && as_given > SUSPECT {
        let factors = UNIT_RATIOS.into_iter().flat_map(|ratio| [ratio, ratio.recip()]);
        let changes = [1.0].into_iter().chain(factors).flat_map(|by| [(by, 1.0), (by, -1.0)]);
        let best = changes.map(|change| (mean_gap(change), change));
        if let Some((least, change)) = best.min_by(|a, b| a.0.total_cmp(&b.0))
            && EXPLAINED * least < as_given
        {
            return Err(too_far(&cause(change)));
        }
    }
    for (at, &point) in placed() {
        run.check_at(at)?;
        if gap(point) > FAR {
            let distance = gap(point) * shape.scale;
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

fn cause((factor, side): (f64, f64)) -> String {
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
