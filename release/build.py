"""Builds a release: `build.py FOLDER [OS/ARCH ...]`."""

import gzip
import hashlib
import io
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLUGIN = ROOT / "plugins" / "dsh"
TARGETS = [f"{goos}/{goarch}" for goos in ("linux", "darwin", "windows") for goarch in ("amd64", "arm64")]
NOTICES = "THIRD-PARTY-NOTICES.txt"
EPOCH = 315532800  # 1980, the earliest time in a zip file

Files = dict[str, Path]


def run(*command: str | Path, env: dict[str, str]) -> str:
    return subprocess.run(command, cwd=ROOT, env=os.environ | env, stdout=subprocess.PIPE, text=True, check=True).stdout


def read_version() -> str:
    """Return the version in doc.go, which the plugins' manifests must repeat."""
    (version,) = re.findall(r'const Version = "(.+)"', (ROOT / "doc.go").read_text())
    for manifest in PLUGIN / "package.json", ROOT / "plugins/claude-code/.claude-plugin/plugin.json":
        if json.loads(manifest.read_bytes())["version"] != version:
            sys.exit(f"{manifest} does not have doc.go's version, {version}")
    return str(version)


def notices(platform: dict[str, str]) -> bytes:
    """Return the licences of all that is linked in, most of which ask to go with a binary."""
    template = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
    listed = run("go", "list", "-deps", "-f", template, "./cmd/plainview", env=platform)
    folders = dict(line.split(" ", 1) for line in listed.splitlines() if line)
    folders["Go"] = run("go", "env", "GOROOT", env=platform).strip()
    text = b""
    for name, folder in sorted(folders.items()):
        files = sorted(path for path in Path(folder).iterdir() if re.match("LICEN[CS]E|COPYING|NOTICE", path.name.upper()))
        if not files:
            sys.exit(f"no licence for {name} in {folder}")
        text += b"".join(f"==== {name}: {path.name}\n\n".encode() + path.read_bytes() + b"\n" for path in files)
    # PDFium is WebAssembly within go-pdfium, whose own licence does not cover it.
    return text + b"==== PDFium\n\n" + (ROOT / "release" / "pdfium-licences.txt").read_bytes()


def mode(path: Path) -> int:
    return 0o755 if path.stem == "plainview" else 0o644


def write_tar(path: Path, files: Files) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=6, mtime=EPOCH) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
        for name, source in sorted(files.items()):
            content, entry = source.read_bytes(), tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), mode(source), EPOCH
            archive.addfile(entry, io.BytesIO(content))


def write_zip(path: Path, files: Files) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, source in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100000 | mode(source)) << 16
            archive.writestr(entry, source.read_bytes(), zipfile.ZIP_DEFLATED)


def build_target(dist: Path, version: str, target: str, scratch: Path) -> None:
    """Write one platform's archive and wheel, which hold the same binary."""
    goos, goarch = target.split("/")
    platform = {"CGO_ENABLED": "0", "GOOS": goos, "GOARCH": goarch}
    binary = scratch / ("plainview.exe" if goos == "windows" else "plainview")
    run("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/plainview", env=platform)
    (scratch / NOTICES).write_bytes(notices(platform))

    name = f"plainview-{version}-{goos}-{goarch}"
    files = {f"{name}/{path.name}": path for path in (binary, ROOT / "LICENSE", scratch / NOTICES)}
    if goos == "windows":
        write_zip(dist / f"{name}.zip", files)
    else:
        write_tar(dist / f"{name}.tar.gz", files)

    contents = {"PLAINVIEW_WHEEL_BINARY": str(binary), "PLAINVIEW_WHEEL_NOTICES": str(scratch / NOTICES)}
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", dist, env=platform | contents)


def build_plugin(dist: Path, version: str) -> None:
    """Write the npm package. It has no binary, so that one package serves every platform."""
    sources = [PLUGIN / "package.json", PLUGIN / "cordis.patch.yml", *PLUGIN.glob("lib/*")]
    files = {f"package/{path.relative_to(PLUGIN).as_posix()}": path for path in sources}
    write_tar(dist / f"dsh-plainview-{version}.tgz", files | {"package/LICENSE": ROOT / "LICENSE"})


def artefacts(dist: Path) -> list[Path]:
    return sorted([*dist.glob("plainview-*"), *dist.glob("dsh-plainview-*")])


def main(folder: str, *targets: str) -> None:
    if unknown := set(targets) - set(TARGETS):
        sys.exit(f"no target {', '.join(sorted(unknown))}; there are {', '.join(TARGETS)}")
    dist, version = Path(folder).resolve(), read_version()
    dist.mkdir(parents=True, exist_ok=True)
    for stale in [*artefacts(dist), dist / "SHA256SUMS"]:
        stale.unlink(missing_ok=True)
    for target in targets or TARGETS:
        print(f"building {target}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            build_target(dist, version, target, Path(scratch))
    build_plugin(dist, version)
    # Written last, so that a folder with checksums is a whole release.
    sums = "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in artefacts(dist))
    (dist / "SHA256SUMS").write_bytes(sums.encode())
    print(sums, end="")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
