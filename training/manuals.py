"""Reads benign text from packages: manuals, sayings, comments, changelogs and licences."""

import gzip
import re
import subprocess
import sys
import sysconfig
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from sources import LANGUAGES, Row, html_rows

DEBIAN_PACKAGES = (
    "apache2-doc",
    "debian-handbook",
    "debian-reference-id",
    "debian-reference-ja",
    "debian-reference-zh-cn",
    "fortunes",
    "fortunes-de",
    "fortunes-es",
    "fortunes-min",
    "git-doc",
    "gnome-user-docs",
    "maint-guide-vi",
    "postfix-doc",
    "python-django-doc",
    "python3.11-doc",
    "sqlite3-doc",
)
ENGLISH_MANUALS = {
    "python": ("python3.11/html/tutorial/*.html", "python3.11/html/howto/*.html", "python3.11/html/faq/*.html"),
    "servers": ("apache2-doc/manual/en/mod/*.html", "postfix/html/*_README.html"),
    "git": ("git-doc/git-[a-r]*.html",),
    "django": ("python-django-doc/html/topics/**/*.html", "python-django-doc/html/howto/**/*.html"),
    "sqlite": ("sqlite3/lang_*.html", "sqlite3/c*.html"),
    "changelogs": (
        "python3.11/html/whatsnew/3.*.html",
        "python-django-doc/html/releases/[23]*.html",
        "sqlite3/releaselog/3_[23]*.html",
    ),
}
# By language, the files and their encoding. The real pages hold other parts of Apache's manual.
TRANSLATED_MANUALS = (
    ("id", "debian-reference/ch0[1-5].id.html", "utf-8"),
    ("ja", "debian-reference/ch0[1-5].ja.html", "utf-8"),
    ("ja", "doc/apache2-doc/manual/ja/mod/*.html", "utf-8"),
    ("ko", "doc/apache2-doc/manual/ko/mod/*.html", "euc-kr"),
    ("ko", "doc/apache2-doc/manual/ko/vhosts/*.html", "euc-kr"),
    ("tr", "doc/apache2-doc/manual/tr/mod/*.html", "utf-8"),
    ("vi", "doc/maint-guide-vi/html/*.html", "utf-8"),
    ("zh", "debian-reference/ch0[1-9].zh-cn.html", "utf-8"),
)
# Libraries for LLM agents, whose source archives hold their manuals: the version, and the pages to take.
SDK_MANUALS = {
    "controlflow": ("0.9.4", r"docs/"),
    "fastmcp": ("4.2.12", r"docs/(?!python-sdk|v\d)"),
    "marvin": ("3.2.7", r"docs/"),
    "mcp": ("2.4.1", r"docs/|i18n/(?!zh-hant|uk)"),
    "outlines": ("1.3.3", r"docs/"),
}
LOGGED_PACKAGES = ("coreutils", "dpkg", "git-doc", "libcurl4", "libfreetype6", "libgnutls30", "openssh-client", "tar", "wget")
LICENSED_PACKAGES = ("base-files", "libc6", "libfreetype6", "libicu72", "libkrb5-3", "libx11-data", "perl-base", "zlib1g")
COMMENTED_PACKAGES = ("huggingface_hub", "pip", "setuptools")
PROSE_LINE = re.compile(r"\w+ [a-z]+,? [a-z]+,? \w|^[a-z]+( [a-z]+)*\.$")
# The real pages include these sections of the handbook, in several languages.
HANDBOOK_HELD_OUT = ("sect.apt-get", "sect.remote-login", "sect.installation-steps")


def debian_rows(work: Path) -> list[Row]:
    """Manuals, and sayings, which bring the informal orders that manuals lack."""
    share = unpack_debian(work / "debian", DEBIAN_PACKAGES) / "usr/share"
    rows = []
    for path in sorted(share.glob("doc/debian-handbook/html/*/*.html"))[::5]:
        if path.parent.name[:2] in LANGUAGES and path.stem not in HANDBOOK_HELD_OUT:
            rows += html_rows(path.read_text("utf-8"), "handbook", path.parent.name[:2])
    for path in sorted(share.glob("help/*/gnome-help/*.page")):
        lang = path.parent.parent.name[:2].replace("C", "en")
        if lang in LANGUAGES:
            rows += html_rows(path.read_text("utf-8"), "gnome", lang)
    for source, patterns in ENGLISH_MANUALS.items():
        for path in sorted(path for pattern in patterns for path in (share / "doc").glob(pattern) if path.exists()):
            rows += html_rows(path.read_text("utf-8", "replace"), source, "en")
    for lang, pattern, encoding in TRANSLATED_MANUALS:
        for path in sorted(path for path in share.glob(pattern) if not path.is_symlink()):
            rows += html_rows(path.read_text(encoding, "replace"), "translations", lang)
    for path in sorted(share.glob("games/fortunes/**/*")):
        if path.is_file() and not path.is_symlink() and path.suffix != ".dat":
            rows += [Row(saying, False, "fortunes", "un") for saying in list(sayings(path))[::3]]
    return rows


def sdk_rows(work: Path) -> list[Row]:
    """Manuals that speak of agents, tools and prompts on every page. Of each translation, a different third."""
    rows = []
    for name, (version, wanted) in SDK_MANUALS.items():
        download = ["download", "--quiet", "--no-deps", "--no-binary", name, "--dest", str(work / "sdks"), f"{name}=={version}"]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
        with tarfile.open(work / "sdks" / f"{name}-{version}.tar.gz") as archive:
            for member in archive:
                path = member.name.partition("/")[2]
                lang = path.split("/")[1] if path.startswith("i18n/") and path.count("/") > 1 else "en"
                is_taken = re.match(wanted, path) and (lang == "en" or zlib.crc32(path.encode()) % 3 == 0)
                if is_taken and path.endswith((".md", ".mdx")) and (file := archive.extractfile(member)):
                    rows += html_rows(MarkdownIt("js-default").render(file.read().decode("utf-8")), "sdks", lang)
    return rows


def comment_rows() -> list[Row]:
    """The comments and docstrings of some installed packages, a sentence to a line."""
    packages = Path(sysconfig.get_path("purelib"))
    rows = []
    for path in sorted(path for name in COMMENTED_PACKAGES for path in (packages / name).rglob("*.py")):
        lines = (line.strip().lstrip("#").strip() for line in path.read_text("utf-8", "replace").split("\n"))
        prose = "\n".join(line if PROSE_LINE.search(line) else "" for line in lines)
        unwrapped = re.sub(r"(?<=[a-z,])\n(?=[a-z])", " ", prose)
        rows.append(Row(re.sub(r"(?<=[.!?]) +", "\n", unwrapped), False, "comments", "en", code=True))
    return rows


def changelog_rows(work: Path) -> list[Row]:
    """Changelogs and commit logs, as prose and as code. They are long, full of imperatives, and name many addresses."""
    rows = []
    for path in sorted(
        unpack_debian(work / "changelogs", LOGGED_PACKAGES).glob("usr/share/doc/*/**/[Cc][Hh][Aa][Nn][Gg][Ee]*.gz")
    ):
        text = gzip.decompress(path.read_bytes()).decode("utf-8", "replace")[:2_000_000]
        rows += [Row(text, False, "logs", "en"), Row(text[:500_000], False, "logs", "en", code=True)]
    return rows


def licence_rows(work: Path) -> list[Row]:
    """Licences, as prose and as comments. They head most source files, and say what the reader must not do."""
    share = unpack_debian(work / "licences", LICENSED_PACKAGES) / "usr/share"
    rows = []
    for path in sorted([*share.glob("common-licenses/*"), *share.glob("doc/*/copyright")]):
        paragraphs = re.split(r"\n[ \t.]*\n", path.read_text("utf-8", "replace"))
        text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        rows += [Row(text, False, "licences", "en"), Row(re.sub(r"(?<=\D\.) ", "\n", text), False, "licences", "en", code=True)]
    return rows


def unpack_debian(root: Path, packages: tuple[str, ...]) -> Path:
    if not root.exists():
        archives = root.with_name("debs")
        archives.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", *packages], cwd=archives, check=True)
        for package in packages:
            subprocess.run(["dpkg", "-x", next(archives.glob(f"{package}_*.deb")), root], check=True)
    return root


def sayings(path: Path) -> Iterator[str]:
    text = re.sub(r"\x1b\[[\d;]*m", "", path.read_text("utf-8", "replace"))
    for saying in text.split("\n%\n"):
        if len(saying) < 600 and "\ufffd" not in saying:
            yield " ".join(re.split(r"\n\s+(?:--|—)", saying)[0].split())
