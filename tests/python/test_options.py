"""Keywords, their types, and the solver that keeps them."""

import numpy as np
import pytest

import pcgm
from samples import shuffled_graphs

A, B, TRUTH = shuffled_graphs(12)


@pytest.mark.parametrize(
    ("job", "options", "words"),
    [
        (pcgm.match_graphs, {"landmarks": [[0, 1]]}, "landmarks; it takes fixed"),
        (pcgm.match_points, {"landmarks": [[0, 1]]}, "landmarks; it takes fixed"),
        (pcgm.match_shapes, {"fixed": [[0, 1]]}, "fixed; it takes landmarks"),
        (pcgm.match_shapes, {"linear": A}, "linear; it takes source_descriptors"),
        (pcgm.frank_wolfe, {"starts": 5}, "starts; it takes start "),
        (pcgm.concave_search, {"mirror": "allow"}, "mirror; it is for match_points, match_shapes"),
        (pcgm.solve_qap, {"energy": "correlation"}, "energy; it is for match_graphs"),
        (pcgm.convexity_bound, {"samples": 9}, "samples; it is for match_shapes"),
    ],
)
def test_an_option_that_the_job_does_not_read_is_an_error(job, options, words):
    with pytest.raises(ValueError, match=f"{job.__name__} does not read the option {words}"):
        job(A[:, :3] if job is pcgm.match_shapes else A, B[:, :3], **options)


def test_an_unread_option_may_have_its_default():
    found = pcgm.match_graphs(A, B, part_to_whole=False, landmarks=[], mirror="Auto", samples=None)
    assert (found.map == TRUTH).all()


def test_a_solver_gives_each_job_its_own_options():
    solver = pcgm.Solver(starts=20, draws=10, mirror="forbid")
    solver.set_affinities(A, B)
    assert (solver.solve().map == TRUTH).all()
    assert solver.convexity_bound().estimate == 0
    assert (solver.frank_wolfe(TRUTH).map == TRUTH).all()
    with pytest.raises(ValueError, match="does not read the option starts"):
        solver.frank_wolfe(starts=20)
    solver.set(landmarks=[[0, 1]])
    with pytest.raises(ValueError, match="it takes fixed"):
        solver.solve()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sead": 1}, 'unknown option "sead"'),
        ({"sead": None}, 'unknown option "sead"'),
        ({"matching": "any"}, "one of auto, bijective"),
        ({"matching": "auto\0"}, "NUL"),
        ({"starts": 2.5}, "starts is 2.5"),
        ({"seed": -1}, "seed is -1"),
        ({"seed": 2**64}, "seed is"),
        ({"threads": [1, 2]}, "threads is 2×1"),
        ({"fixed": [[0.5, 1]]}, r"fixed\[0, 0\] is 0.5"),
        ({"fixed": [0, 1]}, "must have 2 columns"),
        ({"start": [-2] * 12}, r"start\[0\] is -2"),
        ({"progress": True}, "must be a function"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        pcgm.match_graphs(A, B, **options)


def test_a_negative_size_does_not_wrap_round():
    with pytest.raises(ValueError, match="dimension is -1"):
        pcgm.convexity_bound(A, B, -1)


def test_numpy_scalars_none_and_empty_lists_serve():
    found = pcgm.match_graphs(
        A, B, starts=np.int16(9), time_limit=np.float32(99), linear=None, fixed=[]
    )
    assert (found.map == TRUTH).all()


def test_no_candidates_allow_no_match():
    points = A[:, :2]
    assert (pcgm.match_points(points, points, candidates=np.empty((0, 2))).map == -1).all()


def test_a_solver_keeps_its_own_options_and_not_those_of_a_call():
    wrong = [(TRUTH[0] + step) % 12 for step in (1, 2)]
    solver = pcgm.Solver(fixed=[[0, wrong[0]]])
    with pytest.raises(RuntimeError, match="needs affinities"):
        solver.solve()
    solver.set_affinities(A, B)
    assert solver.solve(fixed=[[0, wrong[1]]]).map[0] == wrong[1]
    with pytest.raises(ValueError, match="starts"):
        solver.set(fixed=None, starts=0)
    assert solver.frank_wolfe().map[0] == solver.solve_qap().map[0] == wrong[0]
    solver.set(fixed=None)
    assert (solver.concave_search(TRUTH).map == TRUTH).all()
    assert solver.convexity_bound().concave
