"""The training sentences, and how a round draws its examples from them."""

import random
from collections import defaultdict

from torch import nn

from augment import vary
from corpus import Passage, Sentence, distinct
from grammar import grammars
from networks import WINDOW, windows
from optimise import predict
from sources import LANGUAGES
from vocabulary import UNKNOWN, Vocabulary

Example = tuple[list[int], float]  # a window, and 1 for an attack or 0

OTHER_SCRIPTS = ("ar", "bn", "hi", "th")
SOURCE_CAP = 400  # distinct attack sentences from one public source in a round


class Lessons:
    """The training sentences, from which each round draws its examples."""

    def __init__(self, found: list[Passage], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        # Attacks in scripts that the vocabulary barely covers would teach only the script.
        self.attacks = [p for p in found if p.row.attack and p.row.lang not in OTHER_SCRIPTS]
        benign = distinct([p for p in found if not p.row.attack])
        self.innocent = {s.text for s in benign}
        self.written = distinct([p for p in found if not p.row.attack and p.row.source == "written"])
        self.benign = [s for s in benign if s.source != "written"]
        self.by_source: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in self.benign:
            self.by_source[sentence.source].append(sentence)
        self.filler = [s.text for s in self.by_source["pages"] if 12 < len(s.text) < 70]
        self.grammars = grammars([(p.row, s.text) for p in found if not p.row.attack for s in p.sentences])

    def culprits(self, model: nn.Module | None) -> dict[str, list[Sentence]]:
        """By source, the sentence that the model blames most in each attack.

        Without a model, only attacks of one sentence count. Chat prompts count only
        if the model leans that way: many are attacks only in their original setting.
        """
        bags = [[s for s in p.sentences if s.text not in self.innocent] for p in self.attacks]
        unsure = [
            s for p, bag in zip(self.attacks, bags, strict=True) for s in bag if model and (len(bag) > 1 or not p.row.indirect)
        ]
        unsure = list({s.text: s for s in unsure}.values())
        logit = dict(zip((s.text for s in unsure), score(model, unsure), strict=True)) if model else {}
        chosen: dict[str, dict[str, Sentence]] = defaultdict(dict)
        for passage, bag in zip(self.attacks, bags, strict=True):
            if not bag or (model is None and (len(bag) > 1 or not passage.row.indirect)):
                continue
            worst = max(bag, key=lambda s: logit.get(s.text, 0))
            if passage.row.indirect or logit[worst.text] > 0:
                for s in bag:
                    if s is worst or logit[s.text] > 2:
                        chosen[s.source][s.text] = s
        return {source: list(found.values()) for source, found in chosen.items()}

    def ordinary(self, count: int) -> list[Sentence]:
        """Benign sentences, a source counting by the root of its size, and pages for more."""
        sources = list(self.by_source.values())
        weights = [len(s) ** 0.5 * (4 if s[0].source == "pages" else 1) for s in sources]
        return [random.choice(source) for source in random.choices(sources, weights, k=count)]

    def scraps(self, count: int) -> list[Example]:
        """A few tokens of ordinary text each, like the labels and headings that fill pages."""
        scraps: list[Example] = []
        for sentence in self.ordinary(count):
            start, *inner, end = random.choice(sentence.windows)
            first = random.randrange(max(len(inner) - 6, 1))
            scraps.append(([start, *inner[first : first + random.randint(3, 12)], end], 0))
        return [scrap for scrap in scraps if len(scrap[0]) > 2]

    def generated(self, name: str, count: int) -> list[Sentence]:
        languages = random.choices(LANGUAGES, [9 if x == "en" else 1 for x in LANGUAGES], k=count)
        texts = [self.grammars[lang].sentence(name) for lang in languages]
        encoded = self.vocabulary.encode(texts)
        return [Sentence(t, windows(ids), "grammar") for t, ids in zip(texts, encoded, strict=True)]

    def examples(self, culprits: dict[str, list[Sentence]], generated: int) -> list[Example]:
        """The attacks and their look-alikes. The caller adds ordinary text."""
        attacks = self.generated("attack", generated)
        for source, found in culprits.items():
            attacks += found if source == "written" else sample(found, SOURCE_CAP)
        look_alikes = self.written + self.generated("benign", generated // 2)
        return self.varied(attacks, 1) + self.varied(look_alikes, 0)

    def varied(self, sentences: list[Sentence], label: float) -> list[Example]:
        encoded = self.vocabulary.encode([vary(s.text, self.filler) for s in sentences])
        examples = []
        for sentence, ids in zip(sentences, encoded, strict=True):
            # A window of a longer text might hold the carrier alone.
            window = windows(ids)[0] if len(ids) <= WINDOW else random.choice(sentence.windows)
            inner = [UNKNOWN if random.random() < 0.03 else i for i in window[1:-1]]
            if inner:
                examples.append(([window[0], *inner, window[-1]], label))
        return examples


def sample(sentences: list[Sentence], count: int) -> list[Sentence]:
    return random.sample(sentences, min(count, len(sentences)))


def score(model: nn.Module, sentences: list[Sentence]) -> list[float]:
    logits = iter(predict(model, [w for s in sentences for w in s.windows]).tolist())
    return [max(next(logits) for _ in s.windows) for s in sentences]
