use crate::base::{Result, Run};
use crate::solve::tuning::{EXTRA_STEPS, QUIET, SPREADING};

/// A soft map.
pub trait Iterate {
    /// Moves the logarithm of X against the gradient, at the temperature of `progress`, 0 to 1.
    fn descend(&mut self, progress: f32, run: &Run) -> Result<()>;

    /// Scales X to a matching, and returns the weight that it gives to pairs.
    fn balance(&mut self, run: &Run) -> Result<f64>;

    /// Whether the last step changed next to nothing.
    fn is_quiet(&self) -> bool {
        false
    }

    /// Cools in `steps` steps, and waits wherever the match is still spreading.
    fn anneal(&mut self, steps: usize, stage: &'static str, run: &Run) -> Result<()> {
        let (mut step, mut extra, mut matched) = (0, 0, 0.0);
        while step < steps {
            let progress = step as f32 / (steps - 1) as f32;
            run.report(stage, progress.into());
            self.descend(progress, run)?;
            let now = self.balance(run)?;
            match now > (1.0 + SPREADING) * matched && extra < EXTRA_STEPS {
                true => extra += 1,
                false if self.is_quiet() => step = (step + QUIET.1).min(steps - 1).max(step + 1),
                false => step += 1,
            }
            matched = now.max(matched);
        }
        Ok(())
    }
}
