//! Tabu searches from a population of maps. Each new start keeps what two good maps agree on.

use rand::RngExt;
use rand::seq::{SliceRandom, index};

use crate::base::random::{self, Random};
use crate::base::{Error, Result, Run, UNMATCHED, inverse_map};
use crate::descent::{Algorithm, Descent, Effort, Exchanges, Scored, Start};
use crate::energy::{Energy, moved};
use crate::multistart::keep_distinct;
use crate::multistart::starts;

/// Searches that run at once. It is the same at any thread count, and so is the result.
pub const BROOD: usize = 4;
/// The length of one search.
pub const STEPS_PER_NODE: usize = 4;
const MEMBERS: usize = 8;
/// Broods that change no member, after which the population starts afresh.
const PATIENCE: usize = 4;

/// Improves on the valid map `first`, for about `steps` exchanges in all or, with `None`, until the
/// job stops. `starts` are the first members.
pub fn evolve(
    (energy, exchanges): (&dyn Energy, &Exchanges),
    first: Vec<u32>,
    starts: &[Start],
    steps: Option<usize>,
    seed: u64,
    run: &Run,
) -> Result<Vec<u32>> {
    let (n, m) = energy.shape();
    let length = (STEPS_PER_NODE * m).min(steps.map_or(usize::MAX, |steps| steps / BROOD + 1));
    let mut best = Scored { cost: energy.cost(&first, &run.unstoppable())?, map: first };
    let (mut members, mut stale): (Vec<Scored>, _) = (Vec::new(), 0);
    let (allowed, mut born) = (run.time_left(), 0);
    while steps.is_none_or(|steps| born * length < steps) && run.check().is_ok() {
        let by_time =
            allowed.zip(run.time_left()).map(|(all, left)| 1.0 - left.div_duration_f64(all));
        let by_steps = steps.map(|steps| (born * length) as f64 / steps as f64);
        run.report("exchanging pairs", by_steps.or(by_time).unwrap_or(0.0));
        let child = |index: usize, descent: &mut Descent| {
            let mut random = random::stream(seed, index as u64);
            let start = match starts.get(index) {
                _ if index == starts.len() => Start::Map(best.map.clone()),
                Some(start) => start.clone(),
                None if members.len() < MEMBERS => Start::Map(starts::shuffled(n, m, &mut random)),
                None => Start::Map(cross(&members, m, &mut random)),
            };
            let effort = if index < starts.len() { Effort::Thorough } else { Effort::Quick };
            let mut map = match start.clone().into_valid_map(energy) {
                Some(map) => map,
                None => descent.run(energy, Algorithm::FrankWolfe, start, effort, run)?.map,
            };
            let owners = inverse_map(&map, m);
            map.extend((0..m as u32).filter(|&j| owners[j as usize] == UNMATCHED));
            map = exchanges.search(&map, length, &mut random, run)?;
            map.truncate(n);
            Ok(Scored { cost: energy.cost(&map, &run.unstoppable())?, map })
        };
        let mut brood = vec![Err(Error::Stopped(run.stop_reason())); BROOD];
        run.for_each_with(&mut brood, Descent::default, |descent, at, slot| {
            *slot = child(born + at, descent)
        });
        born += BROOD;
        let total = |members: &[Scored]| members.iter().map(|member| member.cost).sum::<f64>();
        let before = total(&members);
        for child in brood.into_iter().filter(|child| !matches!(child, Err(Error::Stopped(_)))) {
            members.push(child?);
        }
        members.sort_by(|x, y| x.cost.total_cmp(&y.cost));
        let alike =
            |x: &Scored, y: &Scored| x.cost == y.cost || moved(&x.map, &y.map).count() <= n / 5;
        members = keep_distinct(members, MEMBERS, alike);
        if let Some(leader) = members.first().filter(|leader| leader.cost < best.cost) {
            best = leader.clone();
        }
        stale = if total(&members) == before { stale + 1 } else { 0 };
        if stale >= PATIENCE {
            (stale, members) = (0, Vec::new());
        }
    }
    Ok(best.map)
}

/// A map that takes each node's target from one of two `members` where it can, and else any.
fn cross(members: &[Scored], m: usize, random: &mut Random) -> Vec<u32> {
    let parents = index::sample(random, members.len(), 2);
    let [x, y] = [0, 1].map(|at| &members[parents.index(at)].map);
    let mut taken = vec![false; m];
    let inherit = |(&x, &y): (&u32, &u32)| {
        let order = if random.random() { [x, y] } else { [y, x] };
        order.into_iter().find(|&j| !std::mem::replace(&mut taken[j as usize], true))
    };
    let inherited: Vec<Option<u32>> = x.iter().zip(y).map(inherit).collect();
    let mut free: Vec<u32> = (0..m as u32).filter(|&j| !taken[j as usize]).collect();
    free.shuffle(random);
    inherited.into_iter().filter_map(|j| j.or_else(|| free.pop())).collect()
}
