//! `pcgm solve`.

use pcgm::internal::write_file;
use pcgm::io::{QuadraticFile, read_quadratic};
use pcgm::{Matching, Options, Result, UNMATCHED, solve_qap, solve_quadratic};
use serde_json::json;

use crate::doubt::proof_line;
use crate::session::{Report, Session, duration, wrote};

pub fn file(session: &Session) -> Result<Report> {
    let (paths, outputs) = (session.paths("file"), session.paths("out"));
    session.check_outputs(&outputs, &paths)?;
    let problem = read_quadratic(paths[0], &session.options(0.0, 0.0).begin()?)?;
    let options = session.options(0.0, 1.0);
    let found = match problem {
        QuadraticFile::Pairwise { quadratic, linear } => {
            let (shape, linear) = ((linear.rows(), linear.cols()), Some(linear.into()));
            solve_quadratic(
                &quadratic,
                shape,
                &Options { linear, matching: Matching::Partial, ..options },
            )?
        }
        QuadraticFile::Assignment { flows, distances, linear } => {
            solve_qap(&flows, &distances, &Options { linear: linear.map(Into::into), ..options })?
        }
    };
    let seconds = session.seconds();
    session.require_uninterrupted()?;
    let map = Vec::from_iter(found.map.iter().map(|&j| j as i32));
    for path in &outputs {
        write_file(path, |file| map.iter().try_for_each(|j| writeln!(file, "{j}")))?;
    }
    let matched = found.map.iter().filter(|&&j| j != UNMATCHED).count();
    let mut text = format!(
        "matched     {matched} of {} nodes {}\n",
        map.len(),
        duration(seconds, found.stop_reason)
    );
    text += &format!("energy      {}\n", found.energy);
    let bound = found.lower_bound.filter(|bound| bound.is_finite());
    text +=
        &(bound.map_or(String::new(), |bound| proof_line(bound, found.optimal)) + &wrote(&outputs));
    let json = json!({
        "energy": found.energy,
        "lower_bound": bound,
        "optimal": found.optimal,
        "map": map,
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    Ok(Report { text, json, failures: Vec::new() })
}
