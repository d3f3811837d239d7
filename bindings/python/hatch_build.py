"""Builds the Rust library for the Python that runs this, and puts it into the wheel."""

import json
import os
import platform
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_WINDOWS = {"win32": "i686", "win-amd64": "x86_64", "win-arm64": "aarch64"}
# The oldest macOS that Rust supports on each processor.
_OLDEST_MACOS = {"x86_64": "10.12", "arm64": "11.0"}


def rust_target(python: str, machine: str, host: str) -> str:
    """The target for a Python of that platform, running as `machine`. `host` is rustc's own."""
    if python.startswith("macosx"):
        return f"{machine.replace('arm64', 'aarch64')}-apple-darwin"
    if python in _WINDOWS:
        return f"{_WINDOWS[python]}-{host.partition('-')[2]}"
    return host


def wheel_platform(python: str, machine: str, macos: str | None) -> str:
    """The platform of the wheel's tag. `macos` is the oldest version that it is built for."""
    if not python.startswith("macosx"):
        return python.replace("-", "_").replace(".", "_")
    # The library holds one processor's code, even if Python holds two.
    versions = (macos or "0", _OLDEST_MACOS[machine])
    major, minor = max([*map(int, version.split(".")), 0][:2] for version in versions)
    return f"macosx_{major}_{minor if major == 10 else 0}_{machine}"


class CargoHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        python, machine = sysconfig.get_platform(), platform.machine()
        library = self._build(python, machine)
        if version == "editable":
            (Path(__file__).parent / "pcgm" / library.name).unlink(missing_ok=True)
            (Path(__file__).parent / "pcgm" / library.name).symlink_to(library)
        else:
            build_data["force_include"][str(library)] = f"pcgm/{library.name}"
        # ctypes ties the wheel to a platform, but to no version of Python.
        tag = wheel_platform(python, machine, os.environ.get("MACOSX_DEPLOYMENT_TARGET"))
        build_data.update(pure_python=False, tag=f"py3-none-{tag}")

    def _build(self, python: str, machine: str) -> Path:
        command = ["cargo", "build", "--release", "--lib", "--locked"]
        command.append("--message-format=json-render-diagnostics")
        host = self._output(["rustc", "--print", "host-tuple"]).strip()
        if (target := rust_target(python, machine, host)) != host:
            command += ["--target", target]
        return next(
            path
            for message in map(json.loads, self._output(command).splitlines())
            if "cdylib" in message.get("target", {}).get("kind", []) and "filenames" in message
            for path in map(Path, message["filenames"])
            if path.suffix in (".so", ".dylib", ".dll")
        )

    def _output(self, command: list[str]) -> str:
        return subprocess.check_output(command, cwd=self.root, encoding="utf-8")
