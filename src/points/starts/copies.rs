//! Starts for a cloud that is almost a copy of the other. On a lattice every patch fits everywhere,
//! but few points can stand for its outermost ones, or for its central ones. Three of those fix a
//! motion, and all points then judge it.

use crate::base::{Result, Run, quantile};
use crate::geometry::{Point, spread_nodes, spread_sample};
use crate::points::cloud::{Place, PointCloud};
use crate::points::model::Rules;
use crate::points::tuning::{
    CENTRAL_PARTNERS, COPIES, COPY_FINALISTS, COPY_SIZES, COPY_TOLERANCE, CORNER_PARTNERS,
    EVEN_GAPS, TURN_SLACK,
};
use crate::problem::partial::{Neighbourhoods, Pair};
use crate::registration::Motion;
use crate::solve::partial::SideSurvey;

/// Farther from the origin, a point is a stray that says nothing of the whole.
const STRAY: f64 = 4.0;
/// The points that a motion is tried on first, half of which must find a partner.
const PROBES: usize = 24;
/// A partner lies within this share of its neighbourhood's radius.
const NEAR: f64 = 0.12;

/// One cloud around its centroid.
struct Body<'a> {
    /// In units of `unit`.
    points: Vec<Point>,
    /// Those that are no strays, the outermost first.
    members: Vec<u32>,
    centre: Point,
    unit: f64,
    neighbourhoods: &'a Neighbourhoods<'a>,
}

/// Three points of the smaller cloud, and how their partners are looked for.
struct Tripod {
    feet: [Point; 3],
    partners: [usize; 3],
    /// How far a distance may be off: from the centroid, and from another foot.
    tolerances: (f64, f64),
}

impl<'a> Body<'a> {
    /// In units of `gap`, or else of its root mean square radius.
    fn new(places: &[Place], neighbourhoods: &'a Neighbourhoods<'a>, gap: Option<f64>) -> Self {
        let point = |i: &u32| Point::from(places[*i as usize]);
        let mut members: Vec<u32> =
            (0..places.len() as u32).filter(|i| point(i).norm() < STRAY).collect();
        let centre = members.iter().map(point).sum::<Point>() / members.len() as f64;
        let squared = |i: &u32| (point(i) - centre).norm_squared();
        members.sort_by(|i, k| squared(k).total_cmp(&squared(i)));
        let unit =
            gap.unwrap_or((members.iter().map(squared).sum::<f64>() / members.len() as f64).sqrt());
        let points = places.iter().map(|&place| (Point::from(place) - centre) / unit).collect();
        Self { points, members, centre, unit, neighbourhoods }
    }

    fn with_most(&self, measure: impl Fn(&Point) -> f64) -> Point {
        let members = self.members.iter().map(|&i| self.points[i as usize]);
        members.max_by(|x, y| measure(x).total_cmp(&measure(y))).unwrap_or_default()
    }

    /// The point farthest from the centroid, the one farthest from their line, and the one farthest
    /// from their plane or, in a flat cloud, from both.
    fn corners(&self) -> Tripod {
        let first = self.with_most(|x| x.norm());
        let second = self.with_most(|x| x.cross(&first).norm() + 0.01 * (x - first).norm());
        let apart = |x: &Point| (x - first).norm().min((x - second).norm());
        let third = self.with_most(|x| x.dot(&first.cross(&second)).abs() + 0.01 * apart(x));
        let tolerances = (COPY_TOLERANCE, COPY_TOLERANCE);
        Tripod { feet: [first, second, third], partners: CORNER_PARTNERS, tolerances }
    }

    /// The point nearest to the centroid, and two of its neighbours that are not in line.
    fn core(&self) -> Tripod {
        let first = self.with_most(|x| -x.norm());
        let second = self.with_most(|x| -((x - first).norm() - 1.0).abs());
        let off_line = |x: &Point| (x - first).cross(&(second - first)).norm().min(0.5);
        let third = self.with_most(|x| 4.0 * off_line(x) - (x - first).norm());
        Tripod { feet: [first, second, third], partners: CENTRAL_PARTNERS, tolerances: (8.0, 0.2) }
    }

    /// The points that are as far from the centroid, and from each of `chosen`, as the next foot is
    /// from the feet before it. The likeliest come first.
    fn partners(&self, tripod: &Tripod, chosen: &[Point]) -> Vec<Point> {
        let (foot, (from_centroid, between)) = (tripod.feet[chosen.len()], tripod.tolerances);
        let misfit = |x: &Point| {
            let gap =
                |(here, there): (&Point, &Point)| ((foot - here).norm() - (x - there).norm()).abs();
            let gaps = tripod.feet.iter().zip(chosen).map(|ends| gap(ends) / between);
            gaps.fold((foot.norm() - x.norm()).abs() / from_centroid, f64::max)
        };
        let mut near: Vec<(f64, Point)> =
            self.points.iter().map(|x| (misfit(x), *x)).filter(|x| x.0 < 1.0).collect();
        // Among equals, the least turn comes first.
        let rank = |(misfit, x): &(f64, Point)| misfit + 1e-5 * foot.angle(x);
        near.sort_by(|x, y| rank(x).total_cmp(&rank(y)));
        near.into_iter().take(tripod.partners[chosen.len()]).map(|near| near.1).collect()
    }

    /// The triples of points that `tripod` may stand on.
    fn footholds(&self, tripod: &Tripod, run: &Run) -> Result<Vec<Vec<Point>>> {
        let mut triples: Vec<Vec<Point>> = vec![Vec::new()];
        for _ in tripod.feet {
            let mut longer = Vec::new();
            for chosen in &triples {
                run.check()?;
                let partners = self.partners(tripod, chosen).into_iter();
                longer.extend(partners.map(|next| [&chosen[..], &[next]].concat()));
            }
            triples = longer;
        }
        Ok(triples)
    }

    /// The point at `place`, if there is one.
    fn point_at(&self, place: Point) -> Option<u32> {
        let (j, squared) = match self.neighbourhoods.tree() {
            Some(tree) => tree.nearest(&(self.centre + self.unit * place)),
            None => {
                let gaps =
                    self.points.iter().map(|x| (x - place).norm_squared() * self.unit.powi(2));
                (0..).zip(gaps).min_by(|x, y| x.1.total_cmp(&y.1))?
            }
        };
        (squared.sqrt() <= NEAR * self.neighbourhoods.around(j).radius).then_some(j)
    }
}

/// The matchings under which most points of one cloud lie on points of the other, best first.
pub fn copies(rules: &Rules, survey: &SideSurvey, run: &Run) -> Result<Vec<Vec<Pair>>> {
    let [n, m] = rules.clouds.map(|cloud| cloud.places.len());
    // The points of the smaller cloud are likelier to be in the larger than the other way round.
    let sides = if n <= m { [0, 1] } else { [1, 0] };
    let comparison = |gaps: [Option<f64>; 2]| {
        let body = |side: usize| {
            Body::new(&rules.clouds[side].places, &survey.neighbourhoods[side], gaps[side])
        };
        let [small, large] = sides.map(body);
        BodyPair { rules, small, large, sides }
    };
    let mut best = Vec::new();
    if n.min(m) >= 3 && n.max(m) as f64 <= COPY_SIZES * n.min(m) as f64 {
        comparison([None; 2]).add_copies(Body::corners, &mut best, run)?;
    }
    // If a whole part of a lattice is missing, its corners have moved, and its centroid a little.
    if n.min(m) >= PROBES && best.first().is_none_or(|best| best.1.len() < n.min(m)) {
        let gaps = [0, 1].map(|side| even_gap(rules.clouds[side], &survey.neighbourhoods[side]));
        if gaps.iter().all(Option::is_some) {
            comparison(gaps).add_copies(Body::core, &mut best, run)?;
        }
    }
    let least = best.first().map_or(0.0, |best| 0.97 * best.0);
    Ok(best.into_iter().filter(|copy| copy.0 >= least).map(|copy| copy.1).collect())
}

/// The distance from most points to their nearest others, if that is one distance.
fn even_gap(cloud: &PointCloud, neighbourhoods: &Neighbourhoods) -> Option<f64> {
    let gap = |i: u32| cloud.affinities().at(i, neighbourhoods.around(i).nodes[1]);
    let mut gaps: Vec<f64> = spread_nodes(cloud.len(), PROBES).map(gap).collect();
    let [low, high] = [0.25, 0.75].map(|share| quantile(&mut gaps, share).unwrap_or(0.0));
    (high < EVEN_GAPS * low).then_some(high)
}

/// The smaller cloud and the larger.
struct BodyPair<'a> {
    rules: &'a Rules<'a>,
    small: Body<'a>,
    large: Body<'a>,
    /// Which of them is the source, and which the target.
    sides: [usize; 2],
}

impl<'a> BodyPair<'a> {
    /// Adds the copies that a `tripod` of the smaller leads to, each with its merit, to the `best` so far.
    fn add_copies(
        &self,
        tripod: fn(&Body<'a>) -> Tripod,
        best: &mut Vec<(f64, Vec<Pair>)>,
        run: &Run,
    ) -> Result<()> {
        if !(self.small.unit.is_normal() && self.large.unit.is_normal()) {
            return Ok(());
        }
        for motion in self.finalists(&tripod(&self.small), run)? {
            run.check()?;
            let hits = self.hits(&motion, &self.small.members);
            let pairs: Vec<Pair> =
                hits.iter().map(|hit| self.sides.map(|side| hit[side])).collect();
            let merit = pairs.len() as f64 - 0.1 * self.rules.handicap(&pairs, TURN_SLACK);
            if merit.is_finite() && best.iter().all(|old| old.1 != pairs) {
                best.insert(best.partition_point(|old| old.0 >= merit), (merit, pairs));
                best.truncate(COPIES);
            }
        }
        Ok(())
    }

    /// The motions of `tripod` that suit some outer points best, each fitted to those.
    fn finalists(&self, tripod: &Tripod, run: &Run) -> Result<Vec<Motion>> {
        let Self { rules, small, large, .. } = self;
        let outer = small.members.len().min(PROBES.max(small.members.len() / 3));
        let probes = spread_sample(&small.members[..outer], PROBES);
        let least_cosine = rules.max_turn.least_cosine(TURN_SLACK) - 1e-9;
        let is_allowed = |motion: &Motion| {
            let may_turn = motion.cosine_to(&Motion::identity()) >= least_cosine;
            (may_turn || motion.is_mirrored()) && motion.is_sound()
        };
        let ends = |&[i, j]: &Pair| [small.points[i as usize], large.points[j as usize]];
        let mut probed = Vec::new();
        for triple in large.footholds(tripod, run)? {
            run.check()?;
            for motion in tripod.motions_onto(&triple, rules.clouds[0].rank == 3).filter(is_allowed)
            {
                let hits = self.hits(&motion, &probes);
                if 2 * hits.len() > probes.len() {
                    let refitted =
                        Motion::fitted(hits.iter().map(ends), motion.ratio(), motion.is_mirrored());
                    probed.push((hits.len(), refitted));
                }
            }
        }
        probed.sort_by_key(|(hits, motion)| (std::cmp::Reverse(*hits), motion.is_mirrored()));
        Ok(probed.into_iter().take(COPY_FINALISTS).map(|(_, motion)| motion).collect())
    }

    /// Those of the smaller cloud's `points` that `motion` lays on a point of the larger, each with that.
    fn hits(&self, motion: &Motion, points: &[u32]) -> Vec<Pair> {
        let image = |i: u32| motion.apply(&self.small.points[i as usize]);
        points.iter().filter_map(|&i| Some([i, self.large.point_at(image(i))?])).collect()
    }
}

impl Tripod {
    /// The rotation that takes the feet onto `triple` and, for a `solid`, the reflection that does.
    /// A flat cloud is mirrored by turning it over.
    fn motions_onto(&self, triple: &[Point], solid: bool) -> impl Iterator<Item = Motion> {
        let perimeter =
            |x: &[Point]| (0..3).map(|at| (x[at] - x[(at + 1) % 3]).norm()).sum::<f64>();
        // Neighbours are too close to tell the scale any better than the units do.
        let is_wide = self.partners == CORNER_PARTNERS;
        let ratio = if is_wide { perimeter(triple) / perimeter(&self.feet) } else { 1.0 };
        let pairs = self.feet.iter().zip(triple).map(|(&from, &to)| [from, to]);
        let handedness = [false, true].into_iter().take(1 + usize::from(solid));
        handedness.map(move |mirrored| Motion::fitted(pairs.clone(), ratio, mirrored))
    }
}
