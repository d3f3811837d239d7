//! The words for a result that needs a look.

/// Below this confidence, a summary asks for one.
pub const SURE: f64 = 0.8;

pub const OTHER_SIDE: &str =
    "its mirror image fits far better, so it may be of the other side; try --mirror allow";

/// The line of a summary whose `confidence` is low, with the `advice` for that job.
pub fn check_line(confidence: f64, advice: &str) -> String {
    match confidence < SURE {
        true => format!("check       low confidence, so the result may be wrong: {advice}\n"),
        false => String::new(),
    }
}

/// The line of a summary that says how far from the optimum a result may be.
pub fn proof_line(lower_bound: f64, optimal: bool) -> String {
    match optimal {
        true => "optimal     proven\n".into(),
        false => format!(
            "optimal     not proven; no less than {}; --time-limit closes the gap\n",
            lower_bound as f32
        ),
    }
}
