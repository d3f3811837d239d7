"""Runs each fenced block of the README and of the manual, by its language."""

import os
import re
import sys

import pytest

from samples import write_mesh
from tools import ROOT, TARGET, cmake_project, octave, run

PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]
# A reader's way to the checkout, and the command that is running now.
NOT_RUN = re.compile(r"git clone|\bcd |scripts/test")


def snippets():
    for page in PAGES:
        text = (ROOT / page).read_text()
        for block in re.finditer(r"^```(\w*)\n(.*?)^```", text, re.M | re.S):
            if block[1] != "text":
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block[1], block[2], id=f"{page}:{line}")


def program(code):
    """Statements become the body of a `main`."""
    if "main(" in code:
        return code
    includes = re.findall(r"^#include.*$", code, re.M)
    return "\n".join([*includes, "int main(void) {", re.sub(r"(?m)^#include.*$", "", code), "}\n"])


def run_compiled(language, code, folder, fixture):
    prefix = fixture("prefix")
    (folder / f"main.{language}").write_text(program(code))
    compiler = ["cc", "-std=c99"] if language == "c" else ["c++", "-std=c++17"]
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lpcgm", "-lm"]
    if "eigen" in code:
        flags += run("pkg-config", "--cflags", "eigen3").split()
    if "opencv" in code:
        flags += ["-I/usr/include/opencv4", "-lopencv_core"]
    run(*compiler, f"main.{language}", *flags, cwd=folder)
    run("./a.out", cwd=folder)


def run_cmake(_, code, folder, fixture):
    if "add_executable" not in code:
        name = re.search(r"target_link_libraries\((\w+)", code)[1]
        code = f"add_executable({name} main.cpp)\n{code}"
    if "project(" not in code:
        code = f"cmake_minimum_required(VERSION 3.16)\nproject(snippet CXX)\n{code}"
    (folder / "CMakeLists.txt").write_text(code)
    (folder / "main.cpp").write_text(program("#include <pcgm/pcgm.hpp>\npcgm::Solver();"))
    cmake_project(folder, folder / "build", f"-DCMAKE_PREFIX_PATH={fixture('prefix')}")


def run_rust(_, code, folder, fixture):
    release = fixture("command_line").parent
    (folder / "snippet.md").write_text(f"```rust\n{code}```\n")
    linking = ["--extern", f"pcgm={release}/libpcgm.rlib", "-L", release / "deps"]
    assert "1 passed" in run(
        "rustdoc", "--test", "--edition=2024", "snippet.md", *linking, cwd=folder
    )


def run_shell(_, code, folder, fixture):
    env = {
        "PATH": f"{fixture('command_line').parent}{os.pathsep}{os.environ['PATH']}",
        # Nothing is installed outside the scratch folder.
        "DESTDIR": str(folder),
        "CARGO_INSTALL_ROOT": str(folder),
        "PIP_TARGET": str(folder / "site"),
        "CARGO_TARGET_DIR": str(TARGET),
    }
    for line in code.replace("\\\n", "").splitlines():
        if not NOT_RUN.search(line):
            run(
                "bash",
                "-ec",
                line,
                cwd=folder if line.startswith(("pcgm ", "printf ")) else ROOT,
                env=env,
            )


def run_python(_, code, folder, fixture):
    (folder / "snippet.py").write_text(code)
    run(sys.executable, "snippet.py", cwd=folder)


def run_matlab(_, code, folder, fixture):
    hidden = "set(0, 'DefaultFigureVisible', 'off');\n"
    # A build needs the checkout, which a reader has in the folder pcgm.
    (folder / "pcgm").symlink_to(ROOT)
    octave(hidden + code, fixture("matlab_package"), cwd=folder)


RUNNERS = {
    "c": run_compiled,
    "cmake": run_cmake,
    "cpp": run_compiled,
    "matlab": run_matlab,
    "python": run_python,
    "rust": run_rust,
    "sh": run_shell,
}


@pytest.mark.parametrize(("language", "code"), list(snippets()))
def test_snippet(language, code, pair, tmp_path, request):
    # Every mesh file that it names is there, and a * stands for three.
    names = dict.fromkeys(re.findall(r"[\w*][\w*/-]*\.(?:off|obj|ply|stl)\b", code))
    names = dict.fromkeys(name.replace("*", each) for name in names for each in "abc")
    for count, name in enumerate(names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write_mesh(tmp_path / name, pair[count % 2])
    RUNNERS[language](language, code, tmp_path, request.getfixturevalue)
