//! The jobs by name.

use std::path::Path;

use super::couplings::distances;
use super::many::{self, Share::*};
use super::problem::{Input, Problem};
use super::record::Record;
use super::shapes::Shapes;
use super::{carry, landmarks};
use crate::ffi::status::{Outcome, fail};
use crate::io::transfer::keep_targets;
use crate::options::Job::{AlignManyScans, MatchManyGraphs, MatchManyPoints};
use crate::options::{Job, Options};
use crate::{couplings, graphs, io, points, scans, shapes};

pub struct NamedJob {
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
    edit_distance as EditDistance needs "affinities" {
        Input::Affinities(ab) => graphs::edit_distance(&ab[0], &ab[1], options),
    }
    common_subgraph as CommonSubgraph needs "affinities" {
        Input::Affinities(ab) => graphs::common_subgraph(&ab[0], &ab[1], options),
    }
    gromov_wasserstein as GromovWasserstein needs "affinities" {
        Input::Affinities(ab) => couplings::gromov_wasserstein(&ab[0], &ab[1], options),
    }
    distance_matrix as DistanceMatrix needs "items" {
        Input::Items(items, _) => distances(items, None, options),
        Input::None => distances(&[], None, options),
    }
    pair_distances as DistanceMatrix needs "items" {
        Input::Items(items, _) => distances(items, Some(&problem.study.pairs), options),
        Input::None => distances(&[], Some(&problem.study.pairs), options),
    }
    match_points as MatchPoints needs "points" {
        Input::Points(xy) => points::match_points(&xy[0], &xy[1], options),
    }
    align_scans as AlignScans needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 =>
            all.meshes().map(|two| scans::align_scans(&two[0], &two[1], options))?,
    }
    match_many_graphs as MatchManyGraphs needs "items" {
        Input::Items(..) | Input::None => many::run(MatchManyGraphs, Whole, problem, options),
    }
    plan_match_many_graphs as MatchManyGraphs needs "items" {
        Input::Items(..) | Input::None => many::run(MatchManyGraphs, Plan, problem, options),
    }
    pairs_match_many_graphs as MatchManyGraphs needs "items" {
        Input::Items(..) | Input::None => many::run(MatchManyGraphs, Pairs, problem, options),
    }
    match_many_points as MatchManyPoints needs "items" {
        Input::Items(..) | Input::None => many::run(MatchManyPoints, Whole, problem, options),
    }
    plan_match_many_points as MatchManyPoints needs "items" {
        Input::Items(..) | Input::None => many::run(MatchManyPoints, Plan, problem, options),
    }
    pairs_match_many_points as MatchManyPoints needs "items" {
        Input::Items(..) | Input::None => many::run(MatchManyPoints, Pairs, problem, options),
    }
    align_many_scans as AlignManyScans needs "meshes" {
        Input::Shapes(_) | Input::None => many::run(AlignManyScans, Whole, problem, options),
    }
    plan_align_many_scans as AlignManyScans needs "meshes" {
        Input::Shapes(_) | Input::None => many::run(AlignManyScans, Plan, problem, options),
    }
    pairs_align_many_scans as AlignManyScans needs "meshes" {
        Input::Shapes(_) | Input::None => many::run(AlignManyScans, Pairs, problem, options),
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
    keep_pairs as MatchCollection needs "meshes" {
        Input::Shapes(_) => problem.study.keep_pairs(options),
    }
    match_pairs as MatchCollection needs "meshes" {
        Input::Shapes(all) => problem.study.match_pairs(all, options),
        Input::None => problem.study.match_pairs(&Shapes::default(), options),
    }
    transfer_landmarks as TransferLandmarks needs "templates and a target" {
        Input::Shapes(all) if all.count() > 0 => landmarks::from_templates(all, options),
    }
    transfer as Transfer needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 => landmarks::along_images(all, options),
    }
    carry as Transfer needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 => carry::values(all, options),
    }
    carry_uv as Transfer needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 => carry::uv(all, options),
    }
    viewpoints as Transfer needs "two meshes" {
        Input::Shapes(all) if all.count() == 2 => carry::turns(all, options),
    }
    transfer_files as TransferLandmarks needs "the files of a transfer" {
        Input::TransferFiles(files) => landmarks::between_files(files, options),
    }
    missing_targets as TransferLandmarks needs "the files of a transfer" {
        Input::TransferFiles(files) => landmarks::missing(files, options),
    }
    keep_targets as TransferLandmarks needs "the files of a transfer" {
        Input::TransferFiles(files) =>
            keep_targets(files, &problem.study.known, options).map(|()| Record::default()),
    }
    read_landmarks as ReadMesh needs "a path" {
        Input::File(path) => landmarks::from_file(path, options),
    }
    mesh_files as ReadMesh needs "a path" {
        Input::File(folder) => mesh_files(folder, options),
    }
    read_mesh as ReadMesh needs "a path" {
        Input::File(path) => read_mesh(path, options),
    }
};

fn read_mesh(path: &Path, options: &Options) -> Outcome<Record> {
    let (mesh, look) = io::read_painted_mesh_within(path, &Job::ReadMesh.begin(options)?)?;
    let texture = look.texture().map(|path| path.to_string_lossy().into()).unwrap_or_default();
    let mut record = Record::from(mesh);
    record.fields.extend(Record::named("colours", look.colours).fields);
    record.fields.extend(Record::named("uv", bytemuck::cast_vec::<_, [f64; 6]>(look.uv)).fields);
    Ok(record.with_text("texture", texture))
}

fn mesh_files(folder: &Path, options: &Options) -> Outcome<Record> {
    Job::ReadMesh.begin(options)?;
    Ok(Record::of_paths(io::mesh::folder::meshes_in(folder)?))
}

fn dimension(problem: &Problem) -> usize {
    problem.dimension.unwrap_or(1)
}

pub fn find(name: &str) -> Outcome<&'static NamedJob> {
    let Some(job) = JOBS.iter().find(|job| job.name == name) else {
        let names: Vec<_> = JOBS.iter().map(|job| job.name).collect();
        fail!(PCGM_INVALID, "unknown job {name:?}; the jobs are {}", names.join(", "));
    };
    Ok(job)
}
