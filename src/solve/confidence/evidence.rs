/// The evidence above which chance is ruled out.
pub const SIGNIFICANT: f64 = 8.0;

/// The probability that an answer with this `evidence`, and these `leads` over its rivals, is right.
pub fn confidence(evidence: f64, leads: impl IntoIterator<Item = f64>) -> f64 {
    beyond_chance(evidence) * share_among(leads)
}

/// The probability that `evidence` is no accident.
pub fn beyond_chance(evidence: f64) -> f64 {
    (1.0 + (-evidence).exp()).recip()
}

/// What an answer keeps of that probability, given its `leads`. With k rivals that tie, 1 / (k + 1).
pub fn share_among(leads: impl IntoIterator<Item = f64>) -> f64 {
    (1.0 + leads.into_iter().map(|lead| (-lead).exp()).sum::<f64>()).recip()
}

/// The evidence that a logistic regression with these `weights` reads from `signs`.
pub fn weigh_signs<const N: usize>(signs: [f64; N], weights: [f64; N]) -> f64 {
    signs.iter().zip(weights).map(|(sign, weight)| sign * weight).sum()
}

/// The log of the binomial coefficient: the evidence that a free choice of `k` among `n` uses up.
pub fn log_choose(n: usize, k: usize) -> f64 {
    (0..k.min(n.saturating_sub(k))).map(|t| ((n - t) as f64 / (t + 1) as f64).ln()).sum()
}
