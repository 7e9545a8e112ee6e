"""Installs the package as users do, and runs it outside the checkout."""

import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from conftest import ATTACK, BINARY, ROOT, USERS_ENVIRONMENT

BARE = {"PATH": "/usr/bin:/bin"}


def run(*command, cwd, env=USERS_ENVIRONMENT, check=True, input=""):
    done = subprocess.run(command, cwd=cwd, env=env, input=input, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def build_wheel(folder, **variables):
    env = {**USERS_ENVIRONMENT, "PLAINVIEW_WHEEL_BINARY": str(BINARY), **variables}
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT, env=env)
    (wheel,) = folder.glob("*.whl")
    return wheel


def install(folder, *requirement):
    """Returns the scripts folder of a new environment that holds nothing else."""
    venv.create(folder / "my env", symlinks=True)
    scripts = folder / "my env" / "bin"
    run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", *requirement, cwd=folder)
    return scripts


def assert_works(scripts):
    program = f"import plainview; print(plainview.clean('<p>Tea. {ATTACK}')['removed'])"
    assert run(scripts / "python", "-c", program, cwd=scripts, env=BARE).stdout == "1\n"
    for command in [scripts / "plainview"], [scripts / "python", "-m", "plainview"]:
        assert run(*command, "clean", "--raw", input="<p>Tea", cwd=scripts, env=BARE).stdout == "Tea\n"


def test_from_a_wheel(tmp_path):
    wheel = build_wheel(tmp_path)
    assert "plainview/py.typed" in zipfile.ZipFile(wheel).namelist()
    scripts = install(tmp_path, "--no-index", wheel)
    assert_works(scripts)
    without_extra = run(scripts / "plainview", "clean", "--guard", cwd=scripts, env=BARE, check=False)
    assert without_extra.returncode == 1 and 'pip install ".[guard]"' in without_extra.stderr


def test_a_wheel_for_another_platform(tmp_path):
    wheel = build_wheel(tmp_path, GOOS="windows", GOARCH="arm64")
    assert wheel.name.endswith("-py3-none-win_arm64.whl")
    assert any(name.endswith(".data/scripts/plainview.exe") for name in zipfile.ZipFile(wheel).namelist())


def test_from_a_git_url(tmp_path):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        (pytest.fail if USERS_ENVIRONMENT.get("PLAINVIEW_TEST_STRICT") else pytest.skip)("this is not a git checkout")
    assert_works(install(tmp_path, f"git+{ROOT.as_uri()}"))
