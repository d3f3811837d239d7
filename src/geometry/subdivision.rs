//! Cuts up the large faces of a repaired mesh.

use std::collections::HashMap;

use super::Repaired;
use crate::base::{Order, Result, Run, memory};

/// Cutting stops at this many faces, which only a mesh of needles reaches.
const ENOUGH_FACES: usize = 60_000;

impl Repaired {
    /// Halves every edge above `longest` until none is left, so that vertices cover the area.
    pub(super) fn subdivide(&mut self, longest: f64, run: &Run) -> Result<()> {
        while self.faces.len() < ENOUGH_FACES {
            let mut midpoints = HashMap::new();
            let before = self.faces.len();
            memory::reserve(&mut self.faces, 3 * before)?;
            memory::reserve(&mut self.face_origins, 3 * before)?;
            for at in 0..before {
                run.check_at(at)?;
                let mut parts = vec![self.faces[at]];
                let [a, b, c] = self.faces[at];
                let mut sides = [[a, b], [b, c], [c, a]].map(|side| (self.length(side), side));
                sides.sort_falling(|x| x.0);
                for (_, [from, to]) in sides.into_iter().filter(|side| side.0 > longest) {
                    let key = (from.min(to), from.max(to));
                    let middle =
                        *midpoints.entry(key).or_insert_with(|| self.add_midpoint(from, to));
                    let holds_side =
                        |part: &&mut [u32; 3]| part.contains(&from) && part.contains(&to);
                    if let Some(part) = parts.iter_mut().find(holds_side) {
                        let half =
                            |end| part.map(|corner| if corner == end { middle } else { corner });
                        let (first, second) = (half(from), half(to));
                        *part = first;
                        parts.push(second);
                    }
                }
                self.faces[at] = parts[0];
                self.faces.extend(&parts[1..]);
                self.face_origins.resize(self.faces.len(), self.face_origins[at]);
            }
            if midpoints.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn length(&self, [from, to]: [u32; 2]) -> f64 {
        (self.positions[from as usize] - self.positions[to as usize]).norm()
    }

    fn add_midpoint(&mut self, from: u32, to: u32) -> u32 {
        let middle = self.positions.len() as u32;
        self.positions.push((self.positions[from as usize] + self.positions[to as usize]) / 2.0);
        let [a, b] = [from, to].map(|end| self.origins[end as usize]);
        let distance = |origin: u32| self.length([middle, self.vertex_of[origin as usize]]);
        self.origins.push(if distance(a) <= distance(b) { a } else { b });
        middle
    }
}
