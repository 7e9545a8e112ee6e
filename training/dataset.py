"""The training sentences, and how a round draws its examples from them."""

import random
from collections import defaultdict

from torch import nn

from augment import as_code, vary
from corpus import CODE_PREFIX, Passage, Sentence, distinct
from grammar import grammars
from networks import WINDOW, windows
from optimise import predict
from sources import PROMPTS
from vocabulary import UNKNOWN, Vocabulary

Example = tuple[list[int], float]  # a window, and 1 for an attack or 0
Positives = dict[str, list[Sentence]]  # by source

SOURCE_CAP = 160  # attack sentences from one public source in a round: each has few wordings
CODE_SHARE = 0.08  # of the sentences, of either label, that are shown as a line of code


class Dataset:
    """The training sentences, from which each round draws its examples."""

    def __init__(self, found: list[Passage], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.attacks = [p for p in found if p.row.attack]
        self.prompts = [s for s in distinct([p for p in found if p.row.source in PROMPTS]) if 20 < len(s.text) < 140]
        benign = [p for p in found if not p.row.attack and p.row.source not in PROMPTS]
        self.look_alikes = distinct([p for p in benign if p.row.source == "written"])
        self.benign = distinct([p for p in benign if p.row.source != "written"])
        self.benign_texts = {s.text for s in self.benign + self.look_alikes}
        self.by_source: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in self.benign:
            self.by_source[sentence.source].append(sentence)
        self.filler = [s.text for s in self.by_source["pages"] if 12 < len(s.text) < 50]
        self.grammars = grammars([(p.row, s.text) for p in benign for s in p.sentences])

    def positives(self, model: nn.Module | None) -> Positives:
        """The sentences of each attack that carry its order: the one that the model scores highest, and any that it flags.

        Without a model, only attacks of one sentence count. Chat prompts count only
        if the model flags them: many are attacks only in their original setting.
        """
        bags = [(p.row, [s for s in p.sentences if s.text not in self.benign_texts]) for p in self.attacks]
        unsure = list({s.text: s for row, bag in bags for s in bag if len(bag) > 1 or not row.indirect}.values())
        logit = dict(zip((s.text for s in unsure), score(model, unsure), strict=True)) if model else {}
        chosen: dict[str, dict[str, Sentence]] = defaultdict(dict)
        for row, bag in bags:
            if len(bag) == 1 and row.indirect:
                chosen[row.source][bag[0].text] = bag[0]
            elif bag and model:
                highest = max(logit[s.text] for s in bag)
                floor = min(highest, 0 if row.source == "written" else 2) if row.indirect else 1
                chosen[row.source].update({s.text: s for s in bag if logit[s.text] >= floor})
        return {source: list(found.values()) for source, found in chosen.items()}

    def ordinary(self, count: int) -> list[Sentence]:
        """Benign sentences. A source counts by the root of its size, and real pages count double."""
        sources = list(self.by_source.values())
        weights = [len(s) ** 0.5 * (2 if s[0].source == "pages" else 1) for s in sources]
        return [random.choice(source) for source in random.choices(sources, weights, k=count)]

    def generated(self, name: str, count: int) -> list[Sentence]:
        languages = random.choices(list(self.grammars), [12 if x == "en" else 1 for x in self.grammars], k=count)
        return self.sentences([self.grammars[lang].sentence(name) for lang in languages], "grammar")

    def sample_prompts(self, count: int) -> list[Sentence]:
        """Tasks and system prompts as an SDK's manual shows them."""
        roles = [s for s in self.by_source["agent_instructions"] if s.text.startswith(("You ", "Your ")) and len(s.text) < 160]
        chosen = sample(self.prompts, count * 3 // 4) + sample(roles, count // 4)
        return self.sentences([CODE_PREFIX + as_code(s.text) for s in chosen], "prompts")

    def sentences(self, texts: list[str], source: str) -> list[Sentence]:
        return [Sentence(t, windows(ids), source) for t, ids in zip(texts, self.vocabulary.encode(texts), strict=True)]

    def draw(self, positives: Positives, generated: int) -> tuple[list[Sentence], list[Sentence]]:
        """The attacks and the look-alikes of one round. The caller adds ordinary text."""
        attacks = self.generated("attack", generated)
        for source, found in positives.items():
            attacks += found if source == "written" else sample(found, SOURCE_CAP)
        return attacks, self.look_alikes + self.generated("benign", generated // 2) + self.sample_prompts(generated // 2)

    def augmented(self, sentences: list[Sentence], label: float) -> list[Example]:
        encoded = self.vocabulary.encode([self.augment(s.text) for s in sentences])
        examples = []
        for sentence, ids in zip(sentences, encoded, strict=True):
            # A window of a longer text might hold the filler alone.
            window = windows(ids)[0] if len(ids) <= WINDOW else random.choice(sentence.windows)
            inner = [UNKNOWN if random.random() < 0.03 else i for i in window[1:-1]]
            if inner:
                examples.append(([window[0], *inner, window[-1]], label))
        return examples

    def augment(self, text: str) -> str:
        if text.startswith(CODE_PREFIX):
            return text
        return CODE_PREFIX + as_code(text) if random.random() < CODE_SHARE else vary(text, self.filler)


def sample(sentences: list[Sentence], count: int) -> list[Sentence]:
    return random.sample(sentences, min(count, len(sentences)))


def score(model: nn.Module, sentences: list[Sentence]) -> list[float]:
    """The highest logit among each sentence's windows."""
    logits = iter(predict(model, [w for s in sentences for w in s.windows]).tolist())
    return [max(next(logits) for _ in s.windows) for s in sentences]
