use crate::base::{Result, Run, gather};

/// Which vertices hang together: a union-find forest.
pub struct Pieces {
    parents: Vec<u32>,
    count: usize,
}

impl Pieces {
    pub fn new(vertices: usize, edges: impl Iterator<Item = [u32; 2]>, run: &Run) -> Result<Self> {
        let mut pieces = Self { parents: gather(0..vertices as u32, run)?, count: vertices };
        for (step, edge) in edges.enumerate() {
            run.check_at(step)?;
            pieces.join(edge);
        }
        Ok(pieces)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn join(&mut self, edge: [u32; 2]) {
        let [a, b] = edge.map(|end| self.root(end));
        self.parents[a.max(b) as usize] = a.min(b);
        self.count -= usize::from(a != b);
    }

    /// For each vertex, the lowest one of its piece.
    pub fn labels(&mut self, run: &Run) -> Result<Vec<u32>> {
        gather((0..self.parents.len() as u32).map(|vertex| self.root(vertex)), run)
    }

    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let grandparent = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }
}
