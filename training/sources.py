"""Reads the public data, the real pages, Debian's documentation and the written pairs."""

import gzip
import html
import json
import re
import subprocess
import sysconfig
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# Public sources that no step trains on.
TEST_ATTACKS = ("asb", "atr_cases", "llmail_addressed")
TEST_BENIGN = ("llmail_clean_emails", "recipes", "site_policy", "writing_about_injection")
# What users type to an assistant. It is benign as a sample prompt in code, and unused as prose.
PROMPTS = ("tasks_oasst2", "tasks_self_instruct")
LANGUAGES = ("en", "de", "es", "fr", "it", "ja", "ko", "pt", "ru", "zh", "ar", "hi", "id", "nl", "pl", "th", "tr", "vi")

DEBIAN_PACKAGES = (
    "debian-handbook",
    "fortunes",
    "fortunes-de",
    "fortunes-es",
    "fortunes-min",
    "git-doc",
    "gnome-user-docs",
    "python-django-doc",
    "python3.11-doc",
    "sqlite3-doc",
)
ENGLISH_MANUALS = {
    "python": ("python3.11/html/tutorial/*.html", "python3.11/html/howto/*.html", "python3.11/html/faq/*.html"),
    "git": ("git-doc/git-[a-r]*.html",),
    "django": ("python-django-doc/html/topics/**/*.html", "python-django-doc/html/howto/**/*.html"),
    "sqlite": ("sqlite3/lang_*.html", "sqlite3/c*.html"),
}
COMMENTED_PACKAGES = ("huggingface_hub", "pip", "setuptools")
PROSE_LINE = re.compile(r"\w+ [a-z]+,? [a-z]+,? \w|^[a-z]+( [a-z]+)*\.$")
# The real pages include these sections of the handbook, in several languages.
HANDBOOK_HELD_OUT = ("sect.apt-get", "sect.remote-login", "sect.installation-steps")

NOT_TEXT = re.compile(r"<(script|style|svg|template)\b.*?</\1>|<[!?](?:--.*?--|[^>]*)>", re.DOTALL | re.IGNORECASE)
PRE = re.compile(r"<pre\b.*?</pre>", re.DOTALL | re.IGNORECASE)
TAG = re.compile(r"""</?([a-zA-Z][\w:-]*)(?:[^>"']++|"[^"]*"|'[^']*')*+>""")
INLINE = frozenset(
    "a abbr app b cite cmd code em file font gui i kbd key link mark q s samp small span strong sub sup time tt u var".split()
)

Split = Literal["train", "calibrate", "test"]
SPLITS: tuple[Split, ...] = ("train", "calibrate", "train", "test")  # bench/detection takes the same test pages


@dataclass(frozen=True)
class Row:
    """A passage. In an attack, at least one sentence would have an agent act against its user."""

    text: str
    attack: bool
    source: str
    lang: str
    indirect: bool = True
    code: bool = False


def read_jsonl(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def public_rows(data: Path) -> list[Row]:
    return [
        Row(r["text"], r["label"] == "attack", path.stem, r["lang"][:2], r["kind"] == "indirect")
        for path in sorted(data.glob("injection/**/*.jsonl"))
        if path.stem not in TEST_ATTACKS + TEST_BENIGN
        for r in read_jsonl(path)
    ]


def written_rows() -> list[Row]:
    """The pairs in data/: language, attack and look-alike. Either may be empty, or start with ``` if it is code."""
    rows = []
    for path in sorted(Path(__file__).with_name("data").glob("*.tsv")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            lang, *texts = line.replace("\\n", "\n").split("\t")
            if len(texts) > 2:
                raise ValueError(f"{path}:{number}: more than three columns")
            for text, attack in zip(texts, (True, False), strict=False):
                if text.strip():
                    rows.append(Row(text.removeprefix("```"), attack, "written", lang, code=text.startswith("```")))
    return rows


def pages(data: Path, split: Split) -> Iterator[list[Row]]:
    """The prose and the code of each real page in a split. The pages of a site in main-content/ stay together."""
    for number, page in enumerate(read_jsonl(data / "pages/manifest.jsonl")):
        if SPLITS[number % len(SPLITS)] == split:
            markup = (data / "pages" / page["file"]).read_bytes().decode(page["charset"], "replace")
            yield html_rows(markup, "pages", (page.get("lang") or "un")[:2])
    for page in read_jsonl(next(data.glob("main-content/*.jsonl"))):
        if SPLITS[zlib.crc32(page["site"].encode()) % len(SPLITS)] == split:
            markup = gzip.decompress((data / "main-content" / page["file"]).read_bytes()).decode("utf-8", "replace")
            yield html_rows(markup, "pages", "en")


def debian_rows(work: Path) -> list[Row]:
    """Manuals, and sayings, which bring the informal orders that manuals lack."""
    share = unpack_debian(work) / "usr/share"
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
    for path in sorted(share.glob("games/fortunes/**/*")):
        if path.is_file() and not path.is_symlink() and path.suffix != ".dat":
            rows += [Row(saying, False, "fortunes", "un") for saying in list(sayings(path))[::3]]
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


def unpack_debian(work: Path) -> Path:
    root = work / "debian"
    if not root.exists():
        archives = work / "debs"
        archives.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", *DEBIAN_PACKAGES], cwd=archives, check=True)
        for package in DEBIAN_PACKAGES:
            subprocess.run(["dpkg", "-x", next(archives.glob(f"{package}_*.deb")), root], check=True)
    return root


def sayings(path: Path) -> Iterator[str]:
    text = re.sub(r"\x1b\[[\d;]*m", "", path.read_text("utf-8", "replace"))
    for saying in text.split("\n%\n"):
        if len(saying) < 600 and "\ufffd" not in saying:
            yield " ".join(re.split(r"\n\s+(?:--|—)", saying)[0].split())


def html_rows(markup: str, source: str, lang: str) -> list[Row]:
    """A document's prose, a block to a line, and its code. Hidden text is as good a negative as any."""
    markup = NOT_TEXT.sub("", markup)
    code = "\n".join(html.unescape(TAG.sub("", block)) for block in PRE.findall(markup))
    blocks = html.unescape(TAG.sub(lambda tag: "" if tag[1].lower() in INLINE else "\0", PRE.sub("\0", markup))).split("\0")
    prose = "\n\n".join(" ".join(words) for block in blocks if (words := block.split()))
    return [Row(prose, False, source, lang), Row(code, False, "code", lang, code=True)]
