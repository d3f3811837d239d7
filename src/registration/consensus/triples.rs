//! The motions of a cloud that is almost a copy of the other. On a lattice every patch fits
//! everywhere, but few points can stand for its corners, or for its central ones. Each congruent
//! triple of those gives a hypothesis, so no symmetry is missed, and all points then judge it.

use std::cmp::Reverse;

use super::tuning::{CENTRAL_PARTNERS, COPIES, CORNER_PARTNERS, EVEN_GAPS};
use crate::base::{Order, Result, Run};
use crate::geometry::{Point, spread_sample};
use crate::problem::partial::{AllowedPairs, Neighbourhoods, Pair};
use crate::registration::models::{Motion, Rules};
use crate::solve::race::keep_distinct;

/// Farther from the origin, a point is a stray that says nothing of the whole.
const STRAY: f64 = 4.0;
/// The points that a motion is tried on first, half of which must be inliers.
const PROBES: usize = 24;
/// An inlier lies within this share of the radius of its partner's neighbourhood.
const NEAR: f64 = 0.12;

/// A cloud around its centroid.
struct Centred<'a> {
    places: &'a [Point],
    /// The points that are no strays.
    members: Vec<u32>,
    centre: Point,
    unit: f64,
}

/// Three points of the smaller cloud, and how their partners are looked for.
struct Triple {
    points: [u32; 3],
    /// The most that are tried for each.
    partners: [usize; 3],
    /// How far a distance may be off: from the centroid, and from another of the three.
    tolerances: (f64, f64),
}

impl<'a> Centred<'a> {
    /// In units of `gap`, or else of its root mean square radius.
    fn new(places: &'a [Point], gap: Option<f64>) -> Self {
        let place = |i: &u32| places[*i as usize];
        let members: Vec<u32> =
            (0..places.len() as u32).filter(|i| place(i).norm() < STRAY).collect();
        let centre = members.iter().map(place).sum::<Point>() / members.len() as f64;
        let squares: f64 = members.iter().map(|i| (place(i) - centre).norm_squared()).sum();
        Self {
            places,
            centre,
            unit: gap.unwrap_or((squares / members.len() as f64).sqrt()),
            members,
        }
    }

    /// From the centroid, in its units.
    fn at(&self, i: u32) -> Point {
        (self.places[i as usize] - self.centre) / self.unit
    }

    fn with_most(&self, measure: impl Fn(Point) -> f64) -> (u32, Point) {
        let measured = self.members.iter().map(|&i| (measure(self.at(i)), i));
        let best = measured.max_by(|x, y| x.0.total_cmp(&y.0)).map_or(0, |most| most.1);
        (best, self.at(best))
    }

    /// The point farthest from the centroid, the one farthest from their line, and the one farthest
    /// from their plane or, in a flat cloud, from both.
    fn corners(&self) -> Triple {
        let (i, a) = self.with_most(|x| x.norm());
        let (k, b) = self.with_most(|x| x.cross(&a).norm() + 0.01 * (x - a).norm());
        let apart = |x: Point| (x - a).norm().min((x - b).norm());
        let (l, _) = self.with_most(|x| x.dot(&a.cross(&b)).abs() + 0.01 * apart(x));
        Triple { points: [i, k, l], partners: CORNER_PARTNERS, tolerances: (0.08, 0.08) }
    }

    /// The point nearest to the centroid, and two of its neighbours that are not in line.
    fn core(&self) -> Triple {
        let (i, a) = self.with_most(|x| -x.norm());
        let (k, b) = self.with_most(|x| -((x - a).norm() - 1.0).abs());
        let (l, _) =
            self.with_most(|x| 4.0 * (x - a).cross(&(b - a)).norm().min(0.5) - (x - a).norm());
        Triple { points: [i, k, l], partners: CENTRAL_PARTNERS, tolerances: (8.0, 0.2) }
    }

    /// The triples of points that are congruent to `triple`, which lies at `places`.
    fn congruent(
        &self,
        triple: &Triple,
        places: [Point; 3],
        is_allowed: impl Fn(Pair) -> bool,
        run: &Run,
    ) -> Result<Vec<Vec<u32>>> {
        let ((from_centroid, between), mut found) = (triple.tolerances, vec![Vec::new()]);
        for (at, place) in places.iter().enumerate() {
            let radial = |j: u32| (place.norm() - self.at(j).norm()).abs() / from_centroid;
            let mut members = self.members.clone();
            members.retain(|&j| radial(j) < 1.0 && is_allowed([triple.points[at], j]));
            for chosen in std::mem::take(&mut found) {
                run.check()?;
                let misfit = |j: u32| {
                    let gap = |(other, &l): (&Point, &u32)| {
                        (place - other).norm() - (self.at(j) - self.at(l)).norm()
                    };
                    places
                        .iter()
                        .zip(&chosen)
                        .map(|ends| gap(ends).abs() / between)
                        .fold(radial(j), f64::max)
                };
                let near = members.iter().map(|&j| (misfit(j), j)).filter(|near| near.0 < 1.0);
                // Among equals, the least turn comes first.
                let mut near: Vec<_> =
                    near.map(|(misfit, j)| (misfit + 1e-5 * place.angle(&self.at(j)), j)).collect();
                near.sort_rising(|x| x.0);
                found.extend(
                    near.iter()
                        .take(triple.partners[at])
                        .map(|next| [&chosen[..], &[next.1]].concat()),
                );
            }
        }
        Ok(found)
    }
}

/// The matchings under which most points of one cloud lie on points of the other, best first.
pub fn near_copies(
    rules: &Rules,
    neighbourhoods: &[Neighbourhoods; 2],
    allowed: &AllowedPairs,
    run: &Run,
) -> Result<Vec<Vec<Pair>>> {
    let fewer = rules.clouds[0].places.len().min(rules.clouds[1].places.len());
    if fewer < 3 {
        return Ok(Vec::new());
    }
    let mut copies = scored_copies(rules, neighbourhoods, allowed, [None; 2], run)?;
    // If a whole part of a lattice is missing, its corners have moved, and its centroid a little.
    let gaps = [0, 1].map(|side| neighbourhoods[side].gap_quartiles());
    let is_lattice = gaps.iter().all(|[low, _, high]| *high < EVEN_GAPS * low);
    if is_lattice && copies.iter().all(|copy| copy.1.len() < fewer) {
        copies.extend(scored_copies(
            rules,
            neighbourhoods,
            allowed,
            gaps.map(|gaps| Some(gaps[2])),
            run,
        )?);
    }
    copies.sort_falling(|x| x.0);
    let least = copies.first().map_or(0.0, |best| (0.97 * best.0).max(0.0));
    let ties = copies.into_iter().filter(|copy| copy.0 >= least).map(|copy| copy.1);
    Ok(keep_distinct(ties.collect(), COPIES.1, Vec::eq))
}

/// The inliers of the motions that suit some outer points best, each set with its score. They come
/// from the corners or, given the `gaps` of two lattices, from the core.
fn scored_copies(
    rules: &Rules,
    neighbourhoods: &[Neighbourhoods; 2],
    allowed: &AllowedPairs,
    gaps: [Option<f64>; 2],
    run: &Run,
) -> Result<Vec<(f64, Vec<Pair>)>> {
    // The points of the smaller cloud are likelier to be in the larger than the other way round.
    let sides = if rules.clouds[0].len() <= rules.clouds[1].len() { [0, 1] } else { [1, 0] };
    let [small, large] = sides.map(|side| Centred::new(&rules.clouds[side].places, gaps[side]));
    if !(small.unit.is_normal() && large.unit.is_normal()) {
        return Ok(Vec::new());
    }
    let upright = |pair: Pair| sides.map(|side| pair[side]);
    let (rules, around) = (rules.widened(), &neighbourhoods[sides[1]]);
    let inliers = |motion: &Motion, points: &[u32]| {
        let inlier = |&i: &u32| {
            let (j, squared) = around.tree().nearest(&motion.apply(&small.places[i as usize]));
            (squared.sqrt() <= NEAR * around.around(j).radius).then_some([i, j])
        };
        points.iter().filter_map(inlier).collect::<Vec<Pair>>()
    };
    let ends = |&[i, j]: &Pair| [small.places[i as usize], large.places[j as usize]];
    let mut outermost = small.members.clone();
    outermost.sort_falling(|&i| small.at(i).norm());
    outermost.truncate(PROBES.max(outermost.len() / 3));
    let (probes, mut probed) = (spread_sample(&outermost, PROBES), Vec::new());
    let triple = if gaps[0].is_some() { small.core() } else { small.corners() };
    let is_allowed = |pair| allowed.cost(upright(pair)).is_finite();
    for partners in large.congruent(&triple, triple.points.map(|i| small.at(i)), is_allowed, run)? {
        run.check()?;
        let pairs = [0, 1, 2].map(|at| ends(&[triple.points[at], partners[at]]));
        let perimeter = |of: usize| {
            (0..3).map(|at| (pairs[at][of] - pairs[(at + 1) % 3][of]).norm()).sum::<f64>()
        };
        // Neighbours are too close to tell the scale any better than the units do.
        let scale = gaps[0].map_or(perimeter(1) / perimeter(0), |_| large.unit / small.unit);
        // A flat cloud is mirrored by turning it over.
        for mirrored in [false, true].into_iter().take(rules.dimension().max(2) - 1) {
            let motion = Motion::fitted(pairs.into_iter(), scale, mirrored);
            let is_allowed = motion.is_sound() && rules.limits.penalty_of(&motion, 0.0) == 0.0;
            let found = if is_allowed { inliers(&motion, &probes) } else { Vec::new() };
            if 2 * found.len() > probes.len() {
                probed.push((found.len(), Motion::fitted(found.iter().map(ends), scale, mirrored)));
            }
        }
    }
    probed.sort_by_key(|(count, motion)| (Reverse(*count), motion.is_mirrored()));
    let scored = |(_, motion): &(usize, Motion)| {
        let pairs = allowed.repair(inliers(motion, &small.members).into_iter().map(upright));
        run.check().map(|()| (pairs.len() as f64 - 0.1 * rules.penalty(&pairs), pairs))
    };
    probed.iter().take(COPIES.0).map(scored).collect()
}
