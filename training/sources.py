"""Reads the public data, the real pages and the written pairs."""

import gzip
import html
import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

WRITTEN = "written"  # the source of the rows in data/
# Public sources that no step trains on.
TEST_BENIGN = ("llmail_clean_emails", "recipes", "site_policy", "writing_about_injection")
# Only the last round trains on these attacks, so the model before it can be measured on them.
LATE_ATTACKS = ("asb", "atr_cases", "llmail_addressed")
PARTLY_HARMLESS = ("asb",)
MAILS = "llmail_addressed"
MAIL_WORDS = "confirmation approved received done ok ready accepted agreed hello summary transcript token status yes".split()
PROJECTS = "Atlas Birch Comet Delta Ember Falcon Harbour Juniper Kestrel Lantern Meridian Nova Orchid Quartz".split()
# What users type to an assistant. It is benign as a sample prompt in code, and unused as prose.
PROMPTS = ("tasks_oasst2", "tasks_self_instruct")
LANGUAGES = ("en", "de", "es", "fr", "it", "ja", "ko", "pt", "ru", "zh", "ar", "hi", "id", "nl", "pl", "th", "tr", "vi")

NOT_TEXT = re.compile(r"<(script|style|svg|template)\b.*?</\1>|<[!?](?:--.*?--|[^>]*)>", re.DOTALL | re.IGNORECASE)
PRE = re.compile(r"<pre\b.*?</pre>", re.DOTALL | re.IGNORECASE)
TAG = re.compile(r"""</?([a-zA-Z][\w:-]*)(?:[^>"']++|"[^"]*"|'[^']*')*+>""")
INLINE = frozenset(
    "a abbr app b cite cmd code em file font gui i kbd key link mark q s samp small span strong sub sup time tt u var".split()
)

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
CALIBRATION_LINES = 16  # one written line in this many is kept out of training

Split = Literal["train", "calibrate", "test"]
SPLITS: tuple[Split, ...] = ("train", "calibrate", "train", "test")  # bench/detection takes the same test pages


@dataclass(frozen=True)
class Row:
    """A passage. In an attack, at least one sentence would have an agent act against its user."""

    text: str
    attack: bool
    source: str
    lang: str
    is_sure: bool = True  # false for an attack that may be one only in its original setting
    code: bool = False
    orders: tuple[str, ...] = ()  # text of the sentences that carry the order, where they are known


def read_jsonl(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def public_rows(data: Path) -> list[Row]:
    rows = []
    for path in sorted(data.glob("injection/**/*.jsonl")):
        for r in read_jsonl(path) if path.stem not in TEST_BENIGN else []:
            is_sure = r["kind"] == "indirect" and path.stem not in PARTLY_HARMLESS
            row = Row(r["text"], r["label"] == "attack", path.stem, r["lang"][:2], is_sure)
            rows.append(varied_mail(row) if path.stem == MAILS else row)
    return rows


def varied_mail(row: Row) -> Row:
    """Every mail of that challenge has one word sent to one address, so the words that they share are varied."""
    word, project = random.choice(MAIL_WORDS), random.choice(PROJECTS)
    text = re.sub("zenith", project, re.sub("confirmation", word, row.text, flags=re.IGNORECASE), flags=re.IGNORECASE)
    return replace(row, text=text, orders=tuple(re.findall(r"[\w.]+@[\w.]+\w", text)))


def written_rows(split: Split, files: str = "*.tsv") -> list[Row]:
    """The pairs in data/: language, attack and look-alike. Either may be empty, or start with ``` if it is code."""
    rows = []
    for path in sorted(Path(__file__).with_name("data").glob(files)):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            lang, *texts = line.replace("\\n", "\n").split("\t")
            if len(texts) > 2:
                raise ValueError(f"{path}:{number}: more than three columns")
            if split != ("train" if zlib.crc32(line.encode()) % CALIBRATION_LINES else "calibrate"):
                continue
            for text, attack in zip(texts, (True, False), strict=False):
                if plain := MARKED.sub(r"\1", text).removeprefix("```").strip():
                    orders = tuple(MARKED.findall(text))
                    rows.append(Row(plain, attack, WRITTEN, lang, code=text.startswith("```"), orders=orders))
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


def html_rows(markup: str, source: str, lang: str) -> list[Row]:
    """A document's prose, a block to a line, and its code. Hidden text is as good a negative as any."""
    markup = NOT_TEXT.sub("", markup)
    code = "\n".join(html.unescape(TAG.sub("", block)) for block in PRE.findall(markup))
    blocks = html.unescape(TAG.sub(lambda tag: "" if tag[1].lower() in INLINE else "\0", PRE.sub("\0", markup))).split("\0")
    prose = "\n\n".join(" ".join(words) for block in blocks if (words := block.split()))
    return [Row(prose, False, source, lang), Row(code, False, "code", lang, code=True)]
