use crate::base::UNMATCHED;

/// By how much the share of right pairs strays from what their confidences add up to, however many
/// there are, as a share of the variance of one pair.
const SHARED_VARIANCE: f64 = 0.1;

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

/// The evidence that gives `probability`, or one that is all but certain.
pub fn log_odds(probability: f64) -> f64 {
    let probability = probability.clamp(1e-5, 1.0 - 1e-5);
    (probability / (1.0 - probability)).ln()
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

/// The probability that over half of the pairs with these `confidences` are right.
pub fn most_are_right(confidences: impl Iterator<Item = f64>) -> f64 {
    let add = |[count, lead, variance]: [f64; 3], c: f64| {
        [count + 1.0, lead + c - 0.5, variance + c * (1.0 - c)]
    };
    let [count, lead, variance] = confidences.fold([0.0; 3], add);
    let deviation = (variance * (1.0 + SHARED_VARIANCE * count)).sqrt();
    // With this factor, the logistic function is within 0.01 of the normal distribution's.
    beyond_chance(1.702 * lead / deviation.max(1e-9))
}

/// How sure a map between two graphs is.
pub struct Confidences {
    /// For each source, the probability that its pair is right.
    pub nodes: Vec<f64>,
    /// The probability that most pairs are.
    pub whole: f64,
    /// The same but for rivals that fit as well. If it is low, another search may do better.
    pub fit: f64,
}

impl Confidences {
    /// Those in a `map` of which only the `fixed` pairs are known to be right.
    pub fn of_fixed(fixed: &[u32], map: &[u32]) -> Self {
        let nodes: Vec<f64> = fixed.iter().map(|&j| f64::from(j != UNMATCHED)).collect();
        let whole = f64::from(fixed == map && nodes.contains(&1.0));
        Self { nodes, whole, fit: whole }
    }

    /// The lower of two estimates.
    pub fn least(self, other: Self) -> Self {
        let nodes = self.nodes.iter().zip(other.nodes).map(|(x, y)| x.min(y)).collect();
        Self { nodes, whole: self.whole.min(other.whole), fit: self.fit.min(other.fit) }
    }
}
