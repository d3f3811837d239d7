//! Times the assignments of one Frank-Wolfe run, and saves its gradients for the peers.
//!
//! `speed.py` runs this with a folder that holds two n×n matrices of doubles, `a` and `b`.

use std::borrow::Cow;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use pcgm::internal::{Auction, Energy, ExactGradient, Gradient, Pairwise, make_exact};
use pcgm::{EnergyKind, Matching, Matrix, Run};

fn read(path: &Path) -> Result<Cow<'static, Matrix>, Box<dyn Error>> {
    let values: Vec<f64> = bytemuck::pod_collect_to_vec(&std::fs::read(path)?);
    let n = values.len().isqrt();
    Ok(Cow::Owned(Matrix::from_vec(n, n, values)?))
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(folder) = std::env::args().nth(1).filter(|folder| folder != "--bench") else {
        println!("run this through benches/speed.py");
        return Ok(());
    };
    let (folder, run) = (Path::new(&folder), Run::serial());
    let (a, b) = (read(&folder.join("a"))?, read(&folder.join("b"))?);
    let energy = Pairwise::new(a, b, None, EnergyKind::Distortion, Matching::Bijective, &run)?;
    let (mut gradient, mut auction) = (Gradient::default(), Auction::default());
    gradient.fit(energy.shape())?;
    energy.barycentre_gradient(&mut gradient, &run)?;

    let (mut map, mut cost) = (Vec::new(), f64::INFINITY);
    let mut spent = Duration::ZERO;
    for step in 0.. {
        let entries = bytemuck::cast_slice(gradient.values.values());
        std::fs::write(folder.join(format!("gradient-{step}")), entries)?;
        let start = Instant::now();
        match step {
            0 => auction.solve(&gradient.values, 1e-4, &run)?,
            _ => auction.improve(&gradient.values, &map, Auction::FINEST, &run)?,
        }
        spent += start.elapsed();
        let mut next = auction.map().to_vec();
        if energy.cost(&next, &run)? >= cost {
            let start = Instant::now();
            next =
                make_exact(&gradient.values, &auction, &ExactGradient::new(&energy, &map), &run)?
                    .map;
            spent += start.elapsed();
        }
        let next_cost = energy.cost(&next, &run)?;
        if next_cost >= cost {
            break;
        }
        (map, cost) = (next, next_cost);
        energy.gradient(&map, &mut gradient, &run)?;
    }
    println!("{}", spent.as_secs_f64());
    Ok(())
}
