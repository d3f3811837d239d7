"""Runs each check_*.m in Octave, and what needs a process around it."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

from tools import OCTAVE, ROOT, octave, run

HERE = Path(__file__).parent


@pytest.fixture(params=["-R2017b", "-R2018a"])
def package(request, matlab_packages):
    return matlab_packages[request.param]


@pytest.mark.parametrize("check", sorted(path.stem for path in HERE.glob("check_*.m")))
def test_check(package, check, tmp_path):
    assert octave(f"{check}; disp('passed')", package, HERE, cwd=tmp_path).endswith("passed\n")


def test_every_function_has_help_with_an_example_that_runs(matlab_package, tmp_path):
    contents = (matlab_package / "+pcgm/Contents.m").read_text()
    code = ["set(0, 'DefaultFigureVisible', 'off')"]
    for path in sorted(matlab_package.glob("+pcgm/*.m")):
        if path.stem != "Contents":
            assert f"%   {path.stem} " in contents
            example = path.read_text().split("Example:")[1].split("See also")[0]
            code += ["clear", *(line.lstrip(" %") for line in example.splitlines())]
    code.append("help pcgm.matchShapes")
    assert "MATCH.runners_up" in octave("\n".join(code), matlab_package, cwd=tmp_path)


@pytest.mark.usefixtures("matlab_packages")
def test_a_build_from_a_relative_folder_gives_no_warning():
    code = "addpath bindings/matlab; pcgm_build; pcgm.creature(); fprintf('[%s]', lastwarn())"
    assert octave(code, cwd=ROOT).endswith("[]")


def test_the_mex_file_exports_no_rust(package):
    symbols = run("nm", "-D", "--defined-only", next(package.glob("+pcgm/+internal/*.mex")))
    assert "mexFunction" in symbols and "pcgm_" not in symbols and "rust" not in symbols


def test_ctrl_c_stops_a_solve_and_the_session_goes_on(package):
    command = [*OCTAVE, "--interactive", f"--path={package}", f"--path={HERE}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes) as session:

        def ask(code, answer):
            print(code, file=session.stdin)
            assert any(answer in line for line in session.stdout)

        try:
            setup = "A = rand(40); B = rand(40); s = pcgm.Solver(); s.setAffinities(A, B);"
            ask(f"more off; {setup} before = thread_count(); disp ready", "ready")
            for call in ("s.solve(", "pcgm.matchGraphs(A, B, "):
                # The first progress shows that the job has begun, and Ctrl-C comes a little later.
                told = "@(stage, fraction) fflush(stdout * (fprintf('running\\n') || 1))"
                ask(f"{call}'starts', 1e7, 'progress', {told}); exit(1)", "running")
                time.sleep(0.2)
                session.send_signal(signal.SIGINT)
                ask("m = s.solve('starts', 2); disp(m.stop_reason)", "converged")
            session.communicate("pause(0.2); exit(thread_count() ~= before)\n", timeout=60)
            assert session.returncode == 0
        finally:
            session.kill()
