//! Matching generated shapes whose true correspondence is known.

mod accuracy;
mod carrying;
mod confidence;
mod damage;
mod glitches;
mod guidance;
mod joins;
mod limits;
mod mirror;
mod options;
mod paper;
mod parts;
mod sheets;
mod truth;
