//! How two groups of scans lie against each other. Each moves as one body, so many thin overlaps hold
//! it where none would alone, and a scan that no pair has looked at may speak against it.

use super::set::ScanSet;
use super::tuning::{CONTACTS, TOUCHING};
use crate::base::{Order, Result, Run};
use crate::geometry::spread_sample;
use crate::registration::icp::{Correspondence, IcpSettings, icp};
use crate::registration::models::Motion;
use crate::registration::surfaces::overlap::Overlap;
use crate::registration::surfaces::poses::correspondences;

pub struct Meeting {
    /// From the frame of the first group to that of the second, after ICP.
    pub motion: Motion,
    /// The sum over some pairs of their scans. The share explained is their mean.
    pub overlap: Overlap,
}

impl Meeting {
    /// Of the `groups`, whose scans have these `poses`, near the motion `start` that `pair` proposes.
    pub fn new(
        set: &ScanSet,
        poses: &[Motion],
        [here, there]: [&[usize]; 2],
        (pair, start): ([usize; 2], Motion),
        run: &Run,
    ) -> Result<Self> {
        let between = |[i, j]: [usize; 2], motion| poses[i].then(&motion).then(&poses[j].inverse());
        let touching = run.try_map(here.len(), |at| {
            let pairs = there.iter().map(|&j| [here[at], j]).filter(|&other| other != pair);
            let touches = pairs.map(|pair| (set.touch(pair, &between(pair, start)), pair));
            Ok(Vec::from_iter(touches.filter(|x| x.0 > TOUCHING)))
        })?;
        let mut touching = touching.concat();
        touching.sort_falling(|x| x.0);
        let pairs = spread_sample(&touching, CONTACTS.0 - 1).into_iter().map(|x| x.1).chain([pair]);
        let contacts = Vec::from_iter(pairs.filter_map(|pair| Some((pair, set.samplings(pair)?))));

        let correspond = |motion: &Motion, threshold: f64| {
            let of_contact = |&(pair @ [_, j], sides): &([usize; 2], _)| {
                let found = correspondences(sides, &between(pair, *motion), CONTACTS.1, threshold);
                let pose: Motion = poses[j];
                found.into_iter().map(move |Correspondence { point, gap, weight }| Correspondence {
                    point: pose.apply(&point),
                    gap: pose.linear * gap,
                    weight,
                })
            };
            contacts.iter().flat_map(of_contact).collect()
        };
        let settings = IcpSettings { thresholds: CONTACTS.2, least_gain: None, fits_scale: false };
        let motion = icp(start, settings, correspond, run)?.motion;

        let mut overlap = Overlap::default();
        for &(pair, sides) in &contacts {
            run.check()?;
            let own = Overlap::new(sides, &between(pair, motion), CONTACTS.1);
            overlap.near += own.near;
            overlap.support += own.support;
            overlap.violations += own.violations;
            overlap.explained += own.near * own.explained.min(1.0);
        }
        overlap.explained /= overlap.near.max(f64::MIN_POSITIVE);
        Ok(Self { motion, overlap })
    }
}
