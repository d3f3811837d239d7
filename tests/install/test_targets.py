"""Each build chooses the Rust target that its compiler, or its Python, can use."""

import runpy
import subprocess

import pytest
from packaging import tags

from tools import ROOT, run

HOOK = runpy.run_path(ROOT / "bindings/python/hatch_build.py")
LINUX = "x86_64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("settings", "target"),
    [
        ("CMAKE_C_COMPILER_TARGET=x86_64-w64-mingw32", "x86_64-pc-windows-gnu"),
        ("CMAKE_C_COMPILER_TARGET=i686-w64-mingw32 CMAKE_SIZEOF_VOID_P=4", "i686-pc-windows-gnu"),
        ("MSVC=1 CMAKE_C_COMPILER_ARCHITECTURE_ID=x64", "x86_64-pc-windows-msvc"),
        ("MSVC=1 CMAKE_C_COMPILER_ARCHITECTURE_ID=ARM64", "aarch64-pc-windows-msvc"),
        ("APPLE=1 CMAKE_OSX_ARCHITECTURES=x86_64", "x86_64-apple-darwin"),
        ("APPLE=1 CMAKE_C_COMPILER_TARGET=arm64-apple-darwin23.4.0", "aarch64-apple-darwin"),
        ("CMAKE_C_COMPILER_TARGET=aarch64-linux-gnu", "aarch64-unknown-linux-gnu"),
        ("CMAKE_C_COMPILER_TARGET=x86_64-alpine-linux-musl", "x86_64-unknown-linux-musl"),
        ("CMAKE_C_COMPILER_TARGET=x86_64-redhat-linux", LINUX),
        ("CMAKE_C_COMPILER_TARGET=powerpc64le-linux-gnu", LINUX),
    ],
)
def test_cmake_follows_the_compiler(settings, target, tmp_path):
    (tmp_path / "choose.cmake").write_text(
        f'cmake_minimum_required(VERSION 3.16)\ninclude("{ROOT}/cmake/pcgmRust.cmake")\n'
        f'pcgm_rust_target({LINUX} target)\nmessage(STATUS "${{target}}")\n'
    )
    flags = [f"-D{setting}" for setting in settings.split()]
    assert run("cmake", *flags, "-P", tmp_path / "choose.cmake").split() == ["--", target]


def test_cmake_says_how_to_add_a_missing_target(tmp_path):
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DPCGM_RUST_TARGET=sparc64-unknown-linux-gnu"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode and "rustup target add sparc64-unknown-linux-gnu" in done.stderr


@pytest.mark.parametrize("machine", ["arm64", "x86_64"])
@pytest.mark.parametrize("python", ["macosx-10.9-universal2", "macosx-14.2-arm64"])
@pytest.mark.parametrize("oldest", [None, "10.9", "10.15", "13", "14.2"])
def test_pip_on_macos_accepts_the_wheels_tag(python, machine, oldest):
    tag = HOOK["wheel_platform"](python, machine, oldest)
    assert tag.endswith(machine) and tag in tags.mac_platforms((14, 2), machine)


def test_the_wheel_follows_its_python():
    choose = HOOK["rust_target"]
    assert choose("macosx-11.0-universal2", "x86_64", "aarch64-apple-darwin").startswith("x86_64")
    assert choose("win-amd64", "ARM64", "aarch64-pc-windows-msvc") == "x86_64-pc-windows-msvc"
    assert choose("linux-x86_64", "x86_64", LINUX) == LINUX


def test_a_program_that_is_linked_against_cargos_library_starts(command_line, scratch):
    folder, example = command_line.parent, ROOT / "examples/c/match_meshes.c"
    flags = [f"-I{ROOT}/include", f"-L{folder}", "-lpcgm", f"-Wl,-rpath,{folder}"]
    run("cc", example, *flags, cwd=scratch)
    assert len(run("./a.out", "source.off", "target.off", cwd=scratch).split()) > 1000
