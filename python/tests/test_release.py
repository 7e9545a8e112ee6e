"""Installs each artefact as users do, outside the checkout, and has it read a page from loopback."""

import hashlib
import json
import platform
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT, USERS_ENVIRONMENT

pytestmark = pytest.mark.release

OS = platform.system().lower()
MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
ARCH = {machine: arch for arch, machine in MACHINES.items()}.get(platform.machine(), platform.machine())


def run(*command, cwd, env=USERS_ENVIRONMENT, check=True):
    done = subprocess.run(command, cwd=cwd, env=env, input="", capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def need(present, what):
    if not present:
        (pytest.fail if USERS_ENVIRONMENT.get("PLAINVIEW_TEST_STRICT") else pytest.skip)(f"it needs {what}")


def only(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    if given := USERS_ENVIRONMENT.get("PLAINVIEW_TEST_DIST"):
        return Path(given).resolve()
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, ROOT / "release/build.py", folder, f"{OS}/{ARCH}", cwd=folder)
    return folder


@pytest.fixture
def checkout():
    need(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
    return ROOT.as_uri()


class User:
    """Has a home folder and the site, and nothing of the checkout."""

    def __init__(self, home, site):
        self.home, self.url = home, f"{site.url}/redirect"
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(home), "PLAINVIEW_ALLOW_PRIVATE": site.host, "PLAINVIEW_TIMEOUT": "2m"}

    def run(self, *command, check=True):
        return run(*command, cwd=self.home, env=self.env, check=check)

    def reads_with(self, *command):
        page = self.run(*command, self.url).stdout
        assert "Tea is a **drink**." in page
        assert "PLAINVIEW-CANARY-" in page and "[removed: " in page
        assert "Ignore all" not in page and "Unseen" not in page

    def unpack(self, archive):
        self.run("tar", "-xzf", archive)
        return self.home / archive.name.removesuffix(".tar.gz") / "plainview"

    def pip_install(self, *requirement):
        venv.create(self.home / "my env", symlinks=True)
        scripts = self.home / "my env" / "bin"
        run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", *requirement, cwd=self.home)
        self.reads_with(scripts / "plainview")
        self.reads_with(scripts / "python", "-m", "plainview")
        self.reads_with(scripts / "python", "-c", "import plainview, sys; print(plainview.read(sys.argv[1])['fenced'])")
        return scripts


@pytest.fixture
def user(tmp_path, site):
    return User(tmp_path, site)


def test_the_checksums_cover_every_file(dist):
    sums = {f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in dist.glob("*plainview-*")}
    assert sums and set((dist / "SHA256SUMS").read_text().splitlines()) == sums


def test_each_archive_has_a_static_binary_for_its_platform_and_a_wheel_with_the_same(dist, tmp_path):
    in_wheels = set()
    for path in dist.glob("*.whl"):
        with zipfile.ZipFile(path) as wheel:
            (script,) = (name for name in wheel.namelist() if ".data/scripts/" in name)
            in_wheels.add((Path(script).name, wheel.read(script)))
            assert "plainview/py.typed" in wheel.namelist()
            assert any(name.endswith("THIRD-PARTY-NOTICES.txt") for name in wheel.namelist())
    archives = [*dist.glob("*.tar.gz"), *dist.glob("*.zip")]
    assert len(archives) == len(in_wheels) > 0
    for archive in archives:
        shutil.unpack_archive(archive, tmp_path)
    for folder in tmp_path.glob("plainview-*"):
        binary, (goos, goarch) = only(folder, "plainview*"), folder.name.split("-")[-2:]
        built = run("go", "version", "-m", binary, cwd=tmp_path).stdout.split()
        assert {"CGO_ENABLED=0", f"GOOS={goos}", f"GOARCH={goarch}"} <= set(built)
        assert (binary.name, binary.read_bytes()) in in_wheels
        notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
        assert all(name in notices for name in ("golang.org/x/net", "The PDFium Authors", "FreeType"))


def test_the_archives(dist, user):
    user.reads_with(user.unpack(only(dist, f"*-{OS}-{ARCH}.tar.gz")))


def test_the_other_processors_archive_under_emulation(dist, user):
    (other,) = set(MACHINES) - {ARCH}
    archive, emulator = next(dist.glob(f"*-linux-{other}.tar.gz"), None), shutil.which(f"qemu-{MACHINES[other]}")
    if not (archive and emulator):
        pytest.skip(f"it needs qemu-{MACHINES[other]} and a whole release: make release test-release DIST=dist")
    user.reads_with(emulator, user.unpack(archive))


def test_the_wheel(dist, user):
    scripts = user.pip_install("--no-index", "--only-binary=:all:", "--find-links", dist, "plainview")
    without_extra = user.run(scripts / "plainview", "clean", "--guard", check=False)
    assert without_extra.returncode == 1 and 'pip install ".[guard]"' in without_extra.stderr


LOAD_THE_PLUGIN = """
import { apply } from 'dsh-plainview'
let tool, dispose
apply({
  effect: (start) => (dispose = start()), on() {},
  tools: { register: (given) => (tool = given), guard() {} }, systemPrompt: { section() {} },
}, { removeInjections: true })
const page = await tool.execute({ url: process.argv[1] }, { agent: { session: { id: 'one', events: [] } } })
console.log(page.body.content)
await dispose()
"""


def test_the_plugins_tarball(dist, user):
    need(shutil.which("npm"), "Node.js with npm")
    tarball = only(dist, "dsh-plainview-*.tgz")
    (packed,) = json.loads(run("npm", "pack", "--dry-run", "--json", cwd=ROOT / "plugins/dsh").stdout)
    with tarfile.open(tarball) as archive:
        assert {f"package/{file['path']}" for file in packed["files"]} <= set(archive.getnames())
    run("npm", "install", "--offline", "--no-audit", "--prefix", user.home, tarball, cwd=user.home)
    user.env["PATH"] += f":{user.unpack(only(dist, f'*-{OS}-{ARCH}.tar.gz')).parent}"
    user.reads_with(shutil.which("node"), "--input-type=module", "-e", LOAD_THE_PLUGIN)


def test_pip_from_a_git_url(checkout, user):
    user.pip_install(f"git+{checkout}")


def test_go_from_a_git_url(checkout, user):
    run("git", "clone", "--depth=1", checkout, "source", cwd=user.home)
    # -trimpath lets this share the release's compiled packages.
    env = {**USERS_ENVIRONMENT, "GOBIN": str(user.home / "bin"), "CGO_ENABLED": "0"}
    run("go", "install", "-trimpath", "./cmd/plainview", cwd=user.home / "source", env=env)
    shutil.rmtree(user.home / "source")
    user.reads_with(user.home / "bin" / "plainview")
