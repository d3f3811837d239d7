//! The jobs: by name, and as a call each.

use std::ffi::CStr;

use libc::c_char;

use super::handle::{State, pcgm_solver, with_idle};
use super::inputs::{Input, Problem, pcgm_solver_set_dimension};
use super::landmarks;
use super::meshes::Shapes;
use super::pointers;
use super::record::Record;
use super::running::{Watcher, pcgm_solver_run};
use super::status::{Outcome, PCGM_OK, fail, pcgm_status};
use crate::graphs::{self};
use crate::options::{Job, Options};
use crate::{io, points, scans, shapes};

pub(super) struct NamedJob {
    name: &'static str,
    /// The job whose options it reads.
    pub reads: Job,
    pub run: fn(&Problem, &Options) -> Outcome<Record>,
}

/// For each job: its name, whose options it reads, the input that it needs in words, and its result
/// for each such input.
macro_rules! jobs {
    (|$problem:ident, $options:ident| $(
        $name:ident as $reads:ident needs $needs:literal {
            $($input:pat $(if $guard:expr)? => $result:expr,)+
        }
    )+) => {
        &[$(NamedJob {
            name: stringify!($name),
            reads: Job::$reads,
            run: |$problem, $options| match &$problem.input {
                $($input $(if $guard)? => Ok($result?.into()),)+
                _ => fail!(PCGM_OUT_OF_ORDER, "{} needs {} to be set", stringify!($name), $needs),
            },
        }),+]
    };
}

const JOBS: &[NamedJob] = jobs! { |problem, options|
    match_graphs as MatchGraphs needs "affinities" {
        Input::Affinities(ab) => graphs::match_graphs(&ab[0], &ab[1], options),
    }
    frank_wolfe as FrankWolfe needs "affinities" {
        Input::Affinities(ab) => graphs::frank_wolfe(&ab[0], &ab[1], options),
    }
    concave_search as ConcaveSearch needs "affinities" {
        Input::Affinities(ab) => graphs::concave_search(&ab[0], &ab[1], options),
    }
    convexity_bound as ConvexityBound needs "affinities, eigenvalues or a quadratic energy" {
        Input::Affinities(ab) =>
            graphs::convexity_bound(&ab[0], &ab[1], dimension(problem), options),
        Input::Eigenvalues(values) =>
            graphs::convexity_bound_from_eigenvalues(values, dimension(problem), options),
        Input::Quadratic(matrix, shape) =>
            graphs::convexity_bound_from_hessian(&**matrix, *shape, dimension(problem), options),
    }
    solve_qap as SolveQap needs "affinities" {
        Input::Affinities(fd) => graphs::solve_qap(&fd[0], &fd[1], options),
    }
    match_points as MatchPoints needs "points" {
        Input::Points(xy) => points::match_points(&xy[0], &xy[1], options),
    }
    align_scans as AlignScans needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 =>
            all.meshes().map(|two| scans::align_scans(&two[0], &two[1], options))?,
    }
    solve_quadratic as SolveQuadratic needs "a quadratic energy" {
        Input::Quadratic(matrix, shape) => graphs::solve_quadratic(&**matrix, *shape, options),
    }
    linear_assignment as LinearAssignment needs "costs" {
        Input::Costs(costs) => graphs::linear_assignment(&**costs, options),
    }
    match_shapes as MatchShapes needs "two shapes" {
        Input::Shapes(all) if all.count() == 2 => all.matched(options),
    }
    prepare_shape as MatchShapes needs "one mesh" {
        Input::Shapes(all) if all.count() == 1 =>
            shapes::PreparedShape::new(&all.meshes()?[0], options).map(Record::of_prepared),
    }
    sample_kernel as SampleKernel needs "one mesh" {
        Input::Shapes(all) if all.count() == 1 => shapes::sample_kernel(&all.meshes()?[0], options),
    }
    match_collection as MatchCollection needs "meshes" {
        Input::Shapes(all) => problem.study.run(all, options),
        Input::None => problem.study.run(&Shapes::default(), options),
    }
    missing_pairs as MatchCollection needs "meshes" {
        Input::Shapes(all) => problem.study.missing(all, options),
        Input::None => problem.study.missing(&Shapes::default(), options),
    }
    match_pairs as MatchCollection needs "meshes" {
        Input::Shapes(all) => problem.study.match_pairs(all, options),
        Input::None => problem.study.match_pairs(&Shapes::default(), options),
    }
    transfer_landmarks as TransferLandmarks needs "templates and a target" {
        Input::Shapes(all) if all.count() > 0 => landmarks::from_templates(all, options),
    }
    transfer as MatchShapes needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 => landmarks::along_images(all, options),
    }
    transfer_files as TransferLandmarks needs "the files of a transfer" {
        Input::TransferFiles(files) => landmarks::between_files(files, options),
    }
    read_landmarks as ReadMesh needs "a path" {
        Input::File(path) => landmarks::from_file(path, options),
    }
    read_mesh as ReadMesh needs "a path" {
        Input::File(path) => io::read_mesh_within(path, &Job::ReadMesh.begin(options)?),
    }
};

fn dimension(problem: &Problem) -> usize {
    problem.dimension.unwrap_or(1)
}

pub(super) fn find(name: &str) -> Outcome<&'static NamedJob> {
    let Some(job) = JOBS.iter().find(|job| job.name == name) else {
        let names: Vec<_> = JOBS.iter().map(|job| job.name).collect();
        fail!(PCGM_INVALID, "unknown job {name:?}; the jobs are {}", names.join(", "));
    };
    Ok(job)
}

unsafe fn run(solver: *mut pcgm_solver, job: &CStr) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, job.as_ptr()) }
}

/// Runs "match_graphs": the best map between the affinities, from many starts. The result has
/// `map`, `energy` and `stop_reason`, as has that of every job that matches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_solve(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_graphs") }
}

/// One run of Algorithm 1 on the affinities, from the option `start` or else the barycentre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_frank_wolfe(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"frank_wolfe") }
}

/// One run of Algorithm 2 on the affinities. Its map is one-sided.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_concave_search(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"concave_search") }
}

/// Theorem 2's bound for subspaces of `dimension`, from the affinities, the eigenvalues or the
/// quadratic energy. The result has `bound`, `log_bound`, `concave` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_convexity_bound(
    solver: *mut pcgm_solver,
    dimension: usize,
) -> pcgm_status {
    match unsafe { pcgm_solver_set_dimension(solver, dimension) } {
        PCGM_OK => unsafe { run(solver, c"convexity_bound") },
        status => status,
    }
}

/// Minimises the sum of a(i, k) · b(map[i], map[k]) on the affinities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_solve_qap(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"solve_qap") }
}

/// Matches the points, and leaves outliers unmatched. The result also has `confidence`,
/// `transform`, `groups`, `match_confidence` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_points(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_points") }
}

/// The rigid motion between two meshes, which need no faces. The result has `transform`, `overlap`,
/// `rmse` and `confidence`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_align_scans(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"align_scans") }
}

/// Minimises the quadratic energy plus the option `linear`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_solve_quadratic(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"solve_quadratic") }
}

/// The cheapest assignment for the costs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_linear_assignment(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"linear_assignment") }
}

/// A target vertex for every vertex of the source shape. The result also has `faces`,
/// `barycentric`, `reverse.map`, `mirrored`, `confidence` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_shapes(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_shapes") }
}

/// Matches all pairs of the meshes. The result has `dissimilarity`, `embedding` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_collection(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_collection") }
}

/// Finds the `pairs` that `pcgm_solver_match_collection` would still have to match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_missing_pairs(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"missing_pairs") }
}

/// Matches only the pairs of `pcgm_solver_set_pairs`. The result has the bytes `results`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_pairs(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_pairs") }
}

/// Prepares the one mesh for matches under the same options. `pcgm_solver_get_shape` then gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_prepare_shape(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"prepare_shape") }
}

/// The affinities of farthest-point samples of the one mesh. The result has `matrix` and
/// `vertices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_sample_kernel(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"sample_kernel") }
}

/// Carries the landmarks of the templates, which fill all slots but the last, to the mesh in the
/// last. The result has `points` and `spread`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_transfer_landmarks(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"transfer_landmarks") }
}

/// Carries the landmarks of the source mesh to the target mesh, along the match of
/// `pcgm_solver_set_images`. The result has `points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_transfer(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"transfer") }
}

/// Reads a .mrk.json, .fcsv, .tps or .csv file, whose path replaces the input. The result has
/// `points`, and the text `labels` with a line for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_read_landmarks(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    unsafe { read(solver, "read_landmarks", path) }
}

/// Reads an OFF, OBJ, PLY, STL, PCD or XYZ file, whose path replaces the input. The result has
/// `vertices` and `faces`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_read_mesh(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    unsafe { read(solver, "read_mesh", path) }
}

unsafe fn read(solver: *mut pcgm_solver, job: &str, path: *const c_char) -> pcgm_status {
    // Reading is a step towards another job, whose options may be set already.
    let read = |state: &mut State| {
        state.problem.input = Input::File(unsafe { pointers::path(path) }?);
        state.result = None;
        let (job, own) = (find(job)?, Job::ReadMesh.own(&state.options));
        let all = std::mem::replace(&mut state.options, own);
        let task = state.task(job, state.watcher.map(Watcher::callback));
        state.options = all;
        state.result = Some(task()?);
        Ok(())
    };
    unsafe { with_idle(solver, read) }
}
