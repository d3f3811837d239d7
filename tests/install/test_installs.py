"""Each way to install, tried outside the checkout on the main job, with the examples."""

import os
import shlex
import sys

import pytest

import pcgm
from tools import ROOT, STRICT, cmake_project, octave, run

FILES = ["source.off", "target.off"]
EXAMPLES = ROOT / "examples"
EVERY_JOB = ROOT / "tests/install/every_job.py"


@pytest.fixture(scope="module")
def expected(pair):
    return [str(vertex) for vertex in pcgm.match_shapes(pair.source, pair.target).map]


@pytest.fixture
def git_url(request):
    if not request.config.getoption("--from-git"):
        pytest.skip("compiles the library again; run scripts/test --from-git")
    return ROOT.as_uri()


def needs_shared_library(program):
    return "libpcgm.so.0" in run("readelf", "-d", program)


@pytest.mark.parametrize(("name", "is_shared"), [("match_meshes_c", True), ("match_meshes", False)])
def test_find_package(programs, name, is_shared, scratch, expected):
    assert run(programs / "examples" / name, *FILES, cwd=scratch).split() == expected
    assert needs_shared_library(programs / "examples" / name) == is_shared


def test_the_eigen_example(programs):
    words = run(programs / "examples/eigen_graphs").split()
    assert words == ["distortion", "0:", *map(str, range(10, 40))]


def test_the_opencv_example(programs):
    frames = [line.split() for line in run(programs / "examples/opencv_keypoints").splitlines()]
    assert len(frames) == 3
    assert all(95 <= int(words[4]) <= int(words[2]) <= 105 for words in frames)


def test_the_tracking_example(programs):
    frames = [line.split() for line in run(programs / "examples/track_video").splitlines()]
    assert len(frames) == 8 and frames.pop(4)[2] == "lost"
    assert all(float(words[4]) < 0.5 for words in frames)


def test_the_scan_example(programs, scratch, expected):
    entries = run(programs / "examples/align_scans", FILES[1], FILES[1], cwd=scratch).split()
    assert [round(float(entry), 3) for entry in entries] == [at % 5 == 0 for at in range(16)]


@pytest.mark.parametrize("is_shared", [True, False])
def test_pkg_config(prefix, is_shared, scratch, expected):
    env = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    flags = run(
        "pkg-config", "--cflags", "--libs", *["--static"] * (not is_shared), "pcgm", env=env
    )
    flags = shlex.split(flags if is_shared else flags.replace("-lpcgm", "-l:libpcgm.a"))
    run("cc", "-std=c99", *STRICT.split(), EXAMPLES / "c/match_meshes.c", *flags, cwd=scratch)
    assert run("./a.out", *FILES, cwd=scratch, env=env).split() == expected
    assert needs_shared_library(scratch / "a.out") == is_shared


@pytest.mark.parametrize(
    ("lines", "target"),
    [
        ('add_subdirectory("{}" pcgm)', "pcgm::pcgm_static"),
        (
            'include(FetchContent)\nFetchContent_Declare(pcgm SOURCE_DIR "{}")\n'
            "FetchContent_MakeAvailable(pcgm)",
            "pcgm::pcgm",
        ),
    ],
    ids=["add_subdirectory", "FetchContent"],
)
def test_as_part_of_a_project(lines, target, scratch, expected):
    (scratch / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.16)\nproject(user C)\n{lines.format(ROOT)}\n"
        f'add_executable(user "{EXAMPLES}/c/match_meshes.c")\n'
        f"target_link_libraries(user PRIVATE {target})\n"
    )
    build = cmake_project(scratch, scratch / "build")
    assert run(build / "user", *FILES, cwd=scratch).split() == expected


def test_the_python_example(scratch, expected):
    """scripts/test has installed the package from a wheel."""
    output = run(sys.executable, EXAMPLES / "python/match_meshes.py", *FILES, cwd=scratch)
    assert output.split() == expected
    assert len(pcgm.read_mesh(scratch / "coloured_source.ply").vertices) == len(expected)


def test_every_job_runs_from_the_wheel(scratch):
    assert run(sys.executable, EVERY_JOB, cwd=scratch) == "passed\n"


def test_the_matlab_example(matlab_package, scratch, expected):
    code = "figure('Visible', 'off'); m = match_meshes('source.off', 'target.off'); disp(m.map - 1)"
    assert octave(code, matlab_package, EXAMPLES / "matlab", cwd=scratch).split() == expected


def test_pip_install_from_git(git_url, scratch, expected):
    run(sys.executable, "-m", "venv", scratch / "venv")
    env = {"CARGO_TARGET_DIR": os.fspath(scratch / "target"), "PYTHONPATH": ""}
    run(scratch / "venv/bin/pip", "install", f"git+{git_url}", env=env)
    example = [scratch / "venv/bin/python", EXAMPLES / "python/match_meshes.py", *FILES]
    assert run(*example, cwd=scratch, env=env).split() == expected
    assert run(example[0], EVERY_JOB, cwd=scratch, env=env) == "passed\n"


def test_cargo_install_from_git(git_url, scratch, expected):
    run("cargo", "install", "--locked", "--git", git_url, "--root", scratch, "pcgm", cwd=scratch)
    run(scratch / "bin/pcgm", "match", *FILES, "--out", "map.txt", cwd=scratch)
    assert (scratch / "map.txt").read_text().split() == expected
