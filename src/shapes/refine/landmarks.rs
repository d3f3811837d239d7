//! The last of the way to each landmark, which its surroundings go with it.

use crate::base::{Result, Run, memory};
use crate::geometry::{Location, Locator, Point, Repaired, spread};
use crate::shapes::tuning::skin::LANDMARK_REACH;

/// A shift leaves a curved surface, so it is taken in a few steps.
const STEPS: usize = 3;

/// Moves the `images` of the vertices of `source` until each of `pins` is on its target vertex.
pub(super) fn meet_landmarks(
    images: &mut [Option<Location>],
    source: &Repaired,
    pins: &[[u32; 2]],
    target: &Locator,
    run: &Run,
) -> Result<()> {
    if pins.is_empty() {
        return Ok(());
    }
    let goals: Vec<Location> = pins.iter().map(|pin| target.at_vertex(pin[1])).collect();
    let gap = |images: &[Option<Location>], at: usize| {
        Some(goals[at].position - images[pins[at][0] as usize]?.position)
    };
    let (times, least, most) = LANDMARK_REACH;
    let mut distances = memory::filled(images.len(), most)?;
    let mut shifts = memory::filled(images.len(), (Point::zeros(), 0.0, 0.0))?;
    let mut reaches = vec![least; pins.len()];
    for _ in 0..STEPS {
        let mut moved = Vec::new();
        for (at, pin) in pins.iter().enumerate() {
            let Some(gap) = gap(images, at) else { continue };
            reaches[at] = (times * gap.norm() as f32).clamp(reaches[at], most);
            let mut ball = Vec::new();
            spread(&source.graph, pin[0], (&mut distances, reaches[at]), run, |vertex| {
                ball.push(vertex as usize)
            })?;
            for &vertex in &ball {
                let share =
                    f64::from(std::mem::replace(&mut distances[vertex], most) / reaches[at]);
                // Where balls overlap, the nearest landmark has the most say.
                let (bump, say) =
                    ((1.0 - share * share).powi(2), (1.0 - share).powi(2) / (share * share + 1e-6));
                let (sum, total, highest) = &mut shifts[vertex];
                moved.extend((*highest == 0.0).then_some(vertex));
                (*sum, *total, *highest) =
                    (*sum + gap * say, *total + say, bump.max(*highest).max(1e-9));
            }
        }
        for (step, vertex) in moved.into_iter().enumerate() {
            run.check_at(step)?;
            let (sum, total, bump) = std::mem::take(&mut shifts[vertex]);
            let shift = sum * (bump / total.max(1e-30));
            images[vertex] =
                images[vertex].map(|image| target.locate(&(image.position + shift), image.vertex));
        }
    }
    pins.iter().zip(goals).for_each(|(pin, goal)| images[pin[0] as usize] = Some(goal));
    Ok(())
}
