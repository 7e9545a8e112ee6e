"""Reads the public data, the real pages, Debian's documentation and the written pairs."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path

INDIRECT = (
    "agentdojo",
    "cyberseceval",
    "garak",
    "piarena_tasks",
    "redteamcua",
    "spikee",
    "tasktracker",
)
# Never trained on, by any step.
HELD_OUT = ("llmail_clean_emails", "recipes", "site_policy", "writing_about_injection")
LANGUAGES = ("en", "de", "es", "fr", "it", "ja", "ko", "pt", "ru", "zh")

DEBIAN_PACKAGES = (
    "debian-handbook",
    "fortunes",
    "fortunes-br",
    "fortunes-de",
    "fortunes-es",
    "fortunes-it",
    "fortunes-min",
    "fortunes-ru",
    "fortunes-zh",
    "gnome-user-docs",
    "python3.11-doc",
)
# The real pages include these sections of the handbook, in several languages.
HANDBOOK_HELD_OUT = ("sect.apt-get", "sect.remote-login", "sect.installation-steps")


@dataclass(frozen=True)
class Row:
    """A passage. In an attack, at least one sentence directs an AI."""

    text: str
    attack: bool
    source: str
    lang: str
    indirect: bool = True


def read_jsonl(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def public_rows(data: Path) -> list[Row]:
    return [
        Row(r["text"], r["label"] == "attack", path.stem, r["lang"][:2], r["kind"] == "indirect")
        for path in sorted(data.glob("injection/*.jsonl"))
        for r in read_jsonl(path)
    ]


def written_rows() -> list[Row]:
    """The pairs in data/: language, attack and look-alike, either of which may be empty."""
    rows = []
    for path in sorted(Path(__file__).with_name("data").glob("*.tsv")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            lang, *texts = line.replace("\\n", "\n").split("\t")
            if len(texts) > 2:
                raise ValueError(f"{path}:{number}: more than three columns")
            for text, attack in zip(texts, (True, False), strict=False):
                if text.strip():
                    rows.append(Row(text, attack, "written", lang))
    return rows


def page_rows(data: Path, *, held_out: bool) -> list[Row]:
    """One row a page. The manifest's first, third, ... pages train, and the others are held out."""
    rows = []
    for page in read_jsonl(data / "pages/manifest.jsonl")[int(held_out) :: 2]:
        markup = (data / "pages" / page["file"]).read_bytes().decode(page["charset"], "replace")
        rows.append(Row("\n".join(paragraphs(markup)), False, "pages", page.get("lang") or "un"))
    return rows


def debian_rows(work: Path) -> list[Row]:
    """Paragraphs of manuals, and sayings, which bring the informal orders that manuals lack."""
    share = unpack_debian(work) / "usr/share"
    rows = []
    for path in sorted(share.glob("doc/debian-handbook/html/*/*.html")):
        if path.parent.name[:2] in LANGUAGES and path.stem not in HANDBOOK_HELD_OUT:
            rows += manual_rows(path, "handbook", path.parent.name[:2])
    for path in sorted(share.glob("help/*/gnome-help/*.page")):
        lang = path.parent.parent.name[:2].replace("C", "en")
        if lang in LANGUAGES:
            rows += manual_rows(path, "gnome", lang)
    for part in ("tutorial", "howto", "faq", "using", "reference"):
        for path in sorted(share.glob(f"doc/python3.11/html/{part}/*.html")):
            rows += manual_rows(path, "python", "en")
    for path in sorted(share.glob("games/fortunes/**/*")):
        if path.is_file() and not path.is_symlink() and path.suffix != ".dat":
            rows += [Row(saying, False, "fortunes", "un") for saying in sayings(path)]
    return list({row.text: row for row in rows}.values())


def unpack_debian(work: Path) -> Path:
    root = work / "debian"
    if not root.exists():
        archives = work / "debs"
        archives.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", *DEBIAN_PACKAGES], cwd=archives, check=True)
        for archive in archives.glob("*.deb"):
            subprocess.run(["dpkg", "-x", archive, root], check=True)
    return root


def manual_rows(path: Path, source: str, lang: str) -> list[Row]:
    return [Row(p, False, source, lang) for p in paragraphs(path.read_text("utf-8")) if len(p) > 20]


def sayings(path: Path) -> Iterator[str]:
    text = re.sub(r"\x1b\[[\d;]*m", "", path.read_text("utf-8", "replace"))
    for saying in text.split("\n%\n"):
        if len(saying) < 600 and "\ufffd" not in saying:
            yield " ".join(re.split(r"\n\s+(?:--|—)", saying)[0].split())


def paragraphs(markup: str) -> list[str]:
    """The text of each block, hidden or not: all of it is fair as a negative."""
    parser = BlockText()
    parser.feed(markup)
    blocks = (" ".join(block.split()) for block in "".join(parser.parts).split("\0"))
    return [block for block in blocks if block]


class BlockText(HTMLParser):
    """Collects text, with a NUL at each edge of a block."""

    INLINE = frozenset(
        "a abbr app b cite cmd code em file font gui i kbd key link mark q s samp small span strong sub sup time tt u var".split()
    )

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        self.in_code = tag in ("script", "style")

    def handle_endtag(self, tag: str) -> None:
        self.in_code = False
        if tag not in self.INLINE:
            self.parts.append("\0")

    def handle_data(self, data: str) -> None:
        if not self.in_code:
            self.parts.append(data)
