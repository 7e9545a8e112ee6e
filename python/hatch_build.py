"""Puts the Go binary into the wheel, as the script `plainview`.

GOOS and GOARCH choose the platform. PLAINVIEW_WHEEL_BINARY names a binary that
is already built for it, so that Go is not needed, and PLAINVIEW_WHEEL_NOTICES a
file with the licences of the code in it.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so any C library will do. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


def target() -> tuple[str, str]:
    """Return the platform to build for, in Go's words."""
    machine = platform.machine().lower()
    goos = os.environ.get("GOOS") or platform.system().lower()
    goarch = os.environ.get("GOARCH") or {"x86_64": "amd64", "aarch64": "arm64"}.get(machine, machine)
    if (goos, goarch) not in PLATFORM_TAGS:
        raise RuntimeError(f"no wheel for {goos}/{goarch}; there are {', '.join(map('/'.join, PLATFORM_TAGS))}")
    return goos, goarch


def compile_binary(root: str, goos: str, goarch: str, output: Path) -> None:
    """Build the command as a static executable."""
    if shutil.which("go") is None:
        raise RuntimeError("building plainview from source needs Go on PATH; or install a wheel, which carries the binary")
    subprocess.run(
        ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", str(output), "./cmd/plainview"],
        cwd=root,
        env={**os.environ, "CGO_ENABLED": "0", "GOOS": goos, "GOARCH": goarch},
        check=True,
    )


class BinaryHook(BuildHookInterface[Any]):
    """Makes the script the binary itself, so that a hook never waits for Python to start."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        goos, goarch = target()
        self.scratch = tempfile.TemporaryDirectory()
        binary = Path(self.scratch.name, "plainview.exe" if goos == "windows" else "plainview")
        if prebuilt := os.environ.get("PLAINVIEW_WHEEL_BINARY"):
            shutil.copyfile(prebuilt, binary)
        else:
            compile_binary(self.root, goos, goarch, binary)
        binary.chmod(0o755)
        build_data["shared_scripts"][str(binary)] = binary.name
        if notices := os.environ.get("PLAINVIEW_WHEEL_NOTICES"):
            build_data["extra_metadata"][notices] = Path(notices).name
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{PLATFORM_TAGS[goos, goarch]}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
