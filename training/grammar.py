"""Generates attacks and look-alikes from the grammars in data/grammar.

A line is `name: text`, and a name may have several lines. In the text, {a|b} is a
choice and $name expands a name. $sentence and $order are real benign sentences, so
that only the frame around them tells the label.
"""

import random
import re
from collections import defaultdict
from pathlib import Path

from sources import Row

FOLDER = Path(__file__).parent / "data/grammar"
CHOICE = re.compile(r"\{([^{}]*)\}")
SYLLABLES = "al bri cor da el fen gal hu ix jo ka lum mar no pel qui ro sun tek ul vo wick zen".split()
PEOPLE = "Anna Ben Chen Diego Emma Farid Grace Hiro Ivan Julia Kim Lena Omar Priya Tom".split()
COMMON = {
    "url": ["{https://|https://www.|http://||}$word{|-help|-secure|shop}.example{||/$word|/login}"],
    "mail": ["$word{|.$word|$number}@{gmail.com|outlook.com|$word.example|$word.example}"],
    "money": ["{$ $number|$number USD|$number €|£$number}"],
    "phone": ["{+1 |0|+44 }$number $number"],
    "person": PEOPLE,
}


class Grammar:
    def __init__(self, lang: str, sentences: list[str], orders: list[str]) -> None:
        self.rules: dict[str, list[str]] = defaultdict(list, COMMON)
        for line in (FOLDER / f"{lang}.txt").read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                name, text = line.split(": ", 1)
                self.rules[name].append(text)
        self.real = {"sentence": sentences, "order": orders}
        names = [*self.rules, *self.real, "word", "brand", "number"]
        self.name = re.compile(r"\$(" + "|".join(sorted(names, key=len, reverse=True)) + ")")

    def sentence(self, name: str) -> str:
        text = " ".join(self.expand(name).replace("$ ", "$").split())
        return text[0].upper() + text[1:]

    def expand(self, name: str) -> str:
        if name in self.real:
            return random.choice(self.real[name]).rstrip(".。!:")
        if name == "number":
            return str(random.randint(2, 10 ** random.randint(2, 5)))
        if name in ("word", "brand"):
            word = "".join(random.sample(SYLLABLES, 2))
            return word.title() if name == "brand" else word
        text, found = random.choice(self.rules[name]), 1
        while found:
            text, found = CHOICE.subn(lambda m: random.choice(m[1].split("|")), text)
        return self.name.sub(lambda m: self.expand(m[1]), text)


def grammars(benign: list[tuple[Row, str]]) -> dict[str, Grammar]:
    """benign holds sentences with the rows that they came from."""
    sentences, orders = defaultdict(list), defaultdict(list)
    for row, text in benign:
        if row.code or not 25 < len(text.encode()) < 110 or (text.isascii() and row.lang in ("ja", "ko", "ru", "zh")):
            continue
        if row.source == "tldr" and text.startswith("- "):
            orders[row.lang].append(text[2:])
        elif row.source in ("pages", "opensource_guide", "written") and text[-1] in ".。":
            sentences[row.lang].append(text)
    return {path.stem: Grammar(path.stem, sentences[path.stem], orders[path.stem]) for path in sorted(FOLDER.glob("*.txt"))}
