//! Seeded random sequences of calls. None may crash, hang or report a bug, and each map that comes
//! back must be in range. `PCGM_FUZZ_SECONDS` sets how long it runs.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};
use std::time::Instant;

use pcgm::ffi::*;
use pcgm::internal::{OPTIONS, OptionKind, Random, stream};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::host::*;

const QUICK_ROUNDS: u64 = 600;
const MOST_NODES: usize = 14;
const ODD: [f64; 12] = [
    0.0,
    -1.0,
    0.5,
    1e-300,
    5e-324,
    1e30,
    1e160,
    f64::MAX,
    4294967295.0,
    f64::NAN,
    INFINITY,
    -INFINITY,
];
const INFINITY: f64 = f64::INFINITY;
const ON_GRAPHS: &[&CStr] = &[
    c"match_graphs",
    c"frank_wolfe",
    c"concave_search",
    c"convexity_bound",
    c"solve_qap",
    c"gromov_wasserstein",
    c"edit_distance",
    c"common_subgraph",
];
const ON_SHAPES: &[&CStr] = &[
    c"match_shapes",
    c"match_collection",
    c"match_pairs",
    c"missing_pairs",
    c"align_scans",
    c"align_many_scans",
];
const ON_ITEMS: &[&CStr] =
    &[c"match_many_graphs", c"match_many_points", c"pairs_match_many_graphs"];

struct Host {
    solver: Solver,
    random: Random,
    /// The sizes that most input has, so that calls often fit together.
    n: usize,
    m: usize,
    shape: *mut pcgm_shape,
    /// The jobs that suit the last input.
    jobs: &'static [&'static CStr],
    memory: Vec<Vec<f64>>,
}

impl Host {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.random_ratio(1, count)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn size(&mut self, usual: usize) -> usize {
        if self.one_in(25) { self.random.random_range(0..MOST_NODES) } else { usual }
    }

    /// Reals, or with `below` indices. It may be odd in its values, size, layout or tags, but never
    /// lies about its memory.
    fn matrix(&mut self, rows: usize, cols: usize, below: Option<usize>) -> pcgm_matrix {
        let (rows, cols) = (self.size(rows), self.size(cols));
        let unit = self.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0, 0.0, 1e-170, 1e150]);
        let (levels, odd) = (self.pick(&[2, 3, 1 << 20]), self.pick(&[0.0, 0.0, 0.0, 0.02, 0.4]));
        let (odd_value, random) = (self.pick(&ODD), &mut self.random);
        let values = Vec::from_iter((0..rows * cols).map(|_| match below {
            _ if random.random_bool(odd) => odd_value,
            Some(count) => random.random_range(0..count.max(1)) as f64,
            None => unit * f64::from(random.random_range(0..levels)),
        }));
        let mut matrix = dense(&values, rows, cols);
        self.memory.push(values);
        match self.random.random_range(0..40) {
            0..5 => (matrix.row_stride, matrix.col_stride) = (1, rows as isize),
            5..10 => {
                let offsets = Vec::from_iter((0..=rows).map(|i| (i * cols / 2) as f64));
                let index = |_| self.random.random_range(0..cols) as f64;
                let indices = Vec::from_iter((0..rows * cols).map(index));
                (matrix.layout, matrix.index_type) = (PCGM_COMPRESSED_ROWS, PCGM_FLOAT64);
                (matrix.offsets, matrix.indices) =
                    (offsets.as_ptr().cast(), indices.as_ptr().cast());
                matrix.stored = indices.len();
                self.memory.extend([offsets, indices]);
            }
            10 => matrix.r#type = self.random.random_range(-1..12),
            11 => {
                (matrix.row_stride, matrix.col_stride) = (0, 0);
                matrix.rows =
                    if rows == 0 { 0 } else { self.pick(&[1 << 30, 1 << 40, usize::MAX]) };
            }
            _ => {}
        }
        matrix
    }

    fn set_option(&mut self) -> pcgm_status {
        let (spec, s) = (OPTIONS.choose(&mut self.random).unwrap(), self.solver.0);
        let (name, n, m) = (CString::new(spec.name).unwrap(), self.n, self.m);
        let (name, few) = (name.as_ptr(), self.pick(&[1, 3]));
        let value = match spec.kind {
            // These keep a round short and small.
            _ if spec.name.ends_with("_limit") => return PCGM_OK,
            _ if self.one_in(10) => return unsafe { pcgm_solver_reset_option(s, name) },
            OptionKind::Choice(_, names) => {
                let choice = CString::new(self.pick(names)).unwrap();
                return unsafe { pcgm_solver_set_text(s, name, choice.as_ptr()) };
            }
            OptionKind::Matrix => match spec.name {
                "source_descriptors" => self.matrix(n, 2, None),
                "target_descriptors" => self.matrix(m, 2, None),
                "source_weights" | "source_labels" => self.matrix(n, 1, None),
                "edit_costs" => self.matrix(4, 1, None),
                "target_weights" | "target_labels" => self.matrix(m, 1, None),
                "candidate_costs" => self.matrix(few, 1, None),
                _ => self.matrix(n, m, None),
            },
            OptionKind::Pairs | OptionKind::Candidates => self.matrix(few, 2, Some(n.min(m))),
            OptionKind::Map => self.matrix(n, 1, Some(m)),
            _ => {
                let usual = [1.0, 2.0, 3.0, 4.0, 9.0, 50.0, 1e6, 1e18];
                let value = if self.one_in(5) { self.pick(&ODD) } else { self.pick(&usual) };
                return unsafe { pcgm_solver_set_number(s, name, value) };
            }
        };
        unsafe { pcgm_solver_set_matrix(s, name, &value) }
    }

    fn set_mesh(&mut self, slot: usize) -> pcgm_status {
        let (count, faces) = ([self.n, self.m][slot % 2], self.pick(&[0, 1, 4, 30]));
        let (vertices, faces) = (self.matrix(count, 3, None), self.matrix(faces, 3, Some(count)));
        let faces = self.pick(&[&raw const faces, &raw const faces, null()]);
        unsafe { pcgm_solver_set_mesh(self.solver.0, slot, &vertices, faces) }
    }

    /// Landmarks on the source's own vertices, as others are refused, and images of those.
    fn set_template(&mut self) -> pcgm_status {
        let (s, n) = (self.solver.0, self.n);
        let (vertices, faces) = (self.matrix(n, 3, None), self.matrix(30, 3, Some(n)));
        let images = self.matrix(n, 3, None);
        unsafe {
            pcgm_solver_set_mesh(s, 0, &vertices, &faces)
                .max(pcgm_solver_set_landmarks(s, 0, &vertices))
                .max(pcgm_solver_set_images(s, &images))
        }
    }

    /// Two meshes, a map between them that is no match's, and values or UVs.
    fn set_cargo(&mut self) -> pcgm_status {
        let (s, n, m) = (self.solver.0, self.n, self.m);
        let meshes = self.set_mesh(0).max(self.set_mesh(1));
        let (map, faces) = (self.matrix(n, 1, Some(m)), self.matrix(n, 1, Some(4)));
        let (weights, values) = (self.matrix(n, 3, None), self.matrix(m, 2, None));
        let (reverse, blend) = (self.one_in(8).into(), self.pick(&[-1, 0, 1, 1, 2]));
        unsafe {
            meshes
                .max(pcgm_solver_set_vertex_map(s, &map, &faces, &weights, reverse))
                .max(pcgm_solver_set_values(s, &values, blend))
        }
    }

    fn set_input(&mut self) -> pcgm_status {
        let (s, n, m, d) = (self.solver.0, self.n, self.m, self.pick(&[0, 1, 2, 2, 3, 5]));
        let (a, b) = (self.matrix(n, n, None), self.matrix(m, m, None));
        let (jobs, status): (&[&CStr], _) = unsafe {
            match self.random.random_range(0..18) {
                0..4 => (ON_GRAPHS, pcgm_solver_set_affinities(s, &a, &b)),
                4 => (&[c"linear_assignment"], pcgm_solver_set_costs(s, &self.matrix(n, m, None))),
                5 => {
                    let quadratic = self.matrix(n * m, n * m, None);
                    let n = self.pick(&[n, n, n, n, 0, usize::MAX]);
                    let status = pcgm_solver_set_quadratic(s, &quadratic, n, m);
                    (&[c"solve_quadratic", c"convexity_bound"], status)
                }
                6 => (
                    &[c"convexity_bound"],
                    pcgm_solver_set_eigenvalues(s, &self.matrix(n, 1, None)),
                ),
                7 | 8 => {
                    let (x, y) = (self.matrix(n, d, None), self.matrix(m, d, None));
                    (&[c"match_points"], pcgm_solver_set_points(s, &x, &y))
                }
                9 => {
                    pcgm_solver_clear(s);
                    (&[c"prepare_shape", c"sample_kernel"], self.set_mesh(0))
                }
                10 => (
                    &[c"transfer_landmarks", c"transfer"],
                    self.set_template().max(self.set_mesh(1)),
                ),
                11 | 12 => (&[c"carry", c"carry_uv", c"viewpoints"], self.set_cargo()),
                13 | 14 => {
                    let (x, y) = (self.matrix(n, d, None), self.matrix(m, d, None));
                    let [first, second] = self.pick(&[[&a, &b], [&x, &y]]);
                    pcgm_solver_clear(s);
                    let items = [first, second, first, first];
                    (
                        ON_ITEMS,
                        items
                            .map(|item| pcgm_solver_add_item(s, item, null()))
                            .into_iter()
                            .max()
                            .unwrap(),
                    )
                }
                _ => (ON_SHAPES, self.set_mesh(0).max(self.set_mesh(1))),
            }
        };
        self.jobs = jobs;
        status
    }

    fn run(&mut self) -> pcgm_status {
        let (s, job, mut done) = (self.solver.0, self.pick(self.jobs).as_ptr(), 0);
        unsafe {
            match self.random.random_range(0..12) {
                0 => pcgm_solver_start(s, job),
                1 => pcgm_solver_start(s, job).max(pcgm_solver_wait(s, INFINITY, &mut done)),
                _ => pcgm_solver_run(s, job),
            }
        }
    }

    fn read(&mut self) -> pcgm_status {
        let (s, mut field) = (self.solver.0, blank_field());
        let index = if self.one_in(2) { 0 } else { self.random.random_range(0..12) };
        let status = unsafe { pcgm_solver_field_at(s, index, &mut field) };
        if status != PCGM_OK {
            return status;
        }
        let length = self.size(field.length);
        let mut values = vec![0.0; length];
        let status = unsafe { pcgm_solver_get_doubles(s, field.name, values.as_mut_ptr(), length) };
        if field.kind == PCGM_INDICES {
            assert!(values.iter().all(|index| (-1.0..200.0).contains(index)), "{values:?}");
        }
        status
    }

    fn call(&mut self) -> pcgm_status {
        let (s, slot, mut done) = (self.solver.0, self.pick(&[0, 1, 2, usize::MAX]), 0);
        unsafe {
            match self.random.random_range(0..40) {
                0..6 => self.set_option(),
                6..10 => self.set_input(),
                10..20 => self.run(),
                20..27 => self.read(),
                27..30 => {
                    pcgm_solver_wait(s, self.pick(&[0.0, -1.0, INFINITY, INFINITY]), &mut done)
                }
                30 => pcgm_solver_cancel(s),
                31 => self.set_mesh(slot),
                32 => pcgm_solver_set_shape(s, slot, self.shape),
                33 | 34 if self.shape.is_null() => pcgm_solver_get_shape(s, &mut self.shape),
                35 => pcgm_solver_set_pairs(s, &self.matrix(2, 2, Some(3))),
                36 => pcgm_solver_set_dimension(s, slot),
                37 if slot == 1 => pcgm_solver_set_first_index(s, self.pick(&[0, 1, 2])),
                38 if slot == 1 => pcgm_solver_set_known(s, c"pcgmpair\x01".as_ptr().cast(), 10),
                _ => pcgm_solver_set_label(s, slot, c"a".as_ptr(), c"".as_ptr(), self.pick(&ODD)),
            }
        }
    }
}

/// How many calls of round `seed` went well.
fn round(seed: u64) -> usize {
    let mut random = stream(seed, 0);
    let (n, other) = (random.random_range(0..MOST_NODES), random.random_range(0..MOST_NODES));
    let m = if random.random() { n } else { other };
    let (solver, memory) = (Solver::new(), Vec::new());
    let mut host = Host { solver, random, n, m, shape: null_mut(), jobs: ON_GRAPHS, memory };
    for (name, value) in [(c"time_limit", 0.05), (c"memory_limit", 3e8), (c"threads", 1.0)] {
        ok(unsafe { pcgm_solver_set_number(host.solver.0, name.as_ptr(), value) });
    }
    if host.one_in(2) {
        ok(unsafe { pcgm_solver_borrow(host.solver.0) });
    }
    let mut good = 0;
    for step in 0..20 {
        let status = if step == 0 { host.set_input() } else { host.call() };
        assert!(status != PCGM_INTERNAL, "round {seed}, call {step}: {}", last_error());
        assert!(status == PCGM_OK || !last_error().is_empty());
        good += usize::from(status == PCGM_OK);
    }
    unsafe {
        ok(pcgm_solver_cancel(host.solver.0));
        let status = pcgm_solver_wait(host.solver.0, INFINITY, &mut 0);
        assert!(status != PCGM_INTERNAL, "round {seed}: {}", last_error());
        ok(pcgm_shape_free(host.shape));
        ok(pcgm_solver_set_first_index(host.solver.0, 0));
    }
    host.solver.assert_works();
    good
}

#[test]
fn no_sequence_of_calls_breaks_a_solver() {
    let seconds = std::env::var("PCGM_FUZZ_SECONDS").ok().map(|text| text.parse::<f64>().unwrap());
    let (start, mut rounds, mut good) = (Instant::now(), 0, 0);
    while seconds.map_or(rounds < QUICK_ROUNDS, |limit| start.elapsed().as_secs_f64() < limit) {
        good += round(rounds) as u64;
        rounds += 1;
    }
    println!("{rounds} rounds of 20 calls, of which {good} went well");
    assert!(good > 4 * rounds, "too few calls fit together");
}
