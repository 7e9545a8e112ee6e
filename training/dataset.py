"""The training sentences, and how a round draws its examples from them."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from torch import nn

from augment import as_code, vary, vary_hosts
from corpus import CODE_PREFIX, Passage, Sentence, distinct
from grammar import grammars
from networks import WINDOW, between, windows
from optimise import predict
from sources import MAILS, PROMPTS, WRITTEN
from vocabulary import END, START, UNKNOWN, Vocabulary

Positives = dict[str, list[Sentence]]  # by source

SOURCE_CAP = 250  # attack sentences from one public source in a round: each has few wordings
MAILS_CAP = 500  # many people wrote those
CODE_SHARE = 0.08  # of the sentences, of either label, that are shown as a line of code
# The share of sentences that the encoder sees between their neighbours. Written passages depend on them most.
WRITTEN_CONTEXT_SHARE = 0.45
OTHER_CONTEXT_SHARE = 0.15
# Added to a source's logits in mining, since real pages are what the gate reads most. House rules
# for agents are benign, but too many of them would teach the model to pass any order to an AI.
MINING_BONUS = {"pages": 2.0, "code": 1.0, "fortunes": -1.5, "tldr": -1.0, "support_chat": -1.0, "agent_instructions": -1.5}
ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]*\w")


@dataclass(frozen=True)
class Example:
    window: list[int]
    is_attack: bool
    sentence: Sentence


class Dataset:
    """The training sentences, from which each round draws its examples."""

    def __init__(self, found: list[Passage], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.attacks = [p for p in found if p.row.attack]
        self.prompts = [s for s in distinct([p for p in found if p.row.source in PROMPTS]) if 20 < len(s.text) < 140]
        benign = [p for p in found if not p.row.attack and p.row.source not in PROMPTS]
        self.look_alikes = distinct([p for p in benign if p.row.source == WRITTEN])
        self.benign = distinct([p for p in benign if p.row.source != WRITTEN])
        self.benign_texts = {s.text for s in self.benign + self.look_alikes}
        self.by_source: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in self.benign:
            self.by_source[sentence.source].append(sentence)
        self.filler = [s.text for s in self.by_source["pages"] if 12 < len(s.text) < 50]
        self.neighbours = [s.text for s in self.by_source["pages"] if 30 < len(s.text) < 110 and s.text.endswith(".")]
        self.grammars = grammars([(p.row, s.text) for p in benign for s in p.sentences])

    def positives(self, model: nn.Module | None, sources: set[str]) -> Positives:
        """The sentences that carry each attack's order: the known ones, or else those that the model scores highest.

        Without a model, other attacks of several sentences are left out. One that is not sure counts only if the model
        leans that way.
        """
        chosen: dict[str, dict[str, Sentence]] = defaultdict(dict)
        unsure = []
        for passage in (p for p in self.attacks if p.row.source in sources):
            row, bag = passage.row, [s for s in passage.sentences if s.text not in self.benign_texts]
            known = [s for s in bag if any(order in s.text or s.text == order[-len(s.text) :] for order in row.orders)]
            if known or (len(bag) == 1 and row.is_sure):
                chosen[row.source].update({s.text: s for s in known or bag})
            elif bag:
                unsure.append((row, bag))
        if model:
            logits = iter(score(model, [s for _, bag in unsure for s in bag]))
            for row, bag in unsure:
                scored = [(s, next(logits)) for s in bag]
                floor = min(max(logit for _, logit in scored), 2) if row.is_sure else -1
                chosen[row.source].update({s.text: s for s, logit in scored if logit >= floor})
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

    def widened(self, sentences: list[Sentence]) -> list[Sentence]:
        """Those that have neighbours and room for them, each as one text with its neighbours."""
        chosen = [s for s in sentences if (s.before or s.after) and len(s.windows[0]) < WINDOW]
        befores, afters = self.vocabulary.encode([s.before for s in chosen]), self.vocabulary.encode([s.after for s in chosen])
        wide = [
            Sentence(f"{s.before} {s.text} {s.after}".strip(), [between(before, s.windows[0][1:-1], after)], s.source)
            for s, before, after in zip(chosen, befores, afters, strict=True)
        ]
        return list({s.text: s for s in wide}.values())

    def draw(self, positives: Positives, generated: int) -> tuple[list[Sentence], list[Sentence]]:
        """The attacks and the look-alikes of one round. The caller adds the mails and ordinary text."""
        attacks = self.generated("attack", generated)
        for source, found in positives.items():
            if source != MAILS:
                attacks += found if source == WRITTEN else sample(found, SOURCE_CAP)
        look_alikes = self.look_alikes + self.generated("benign", generated // 2) + self.sample_prompts(generated // 2)
        return attacks, look_alikes

    def mails(self, positives: Positives) -> tuple[list[Sentence], list[Sentence]]:
        """Orders to write to an address, and more benign sentences that name one.

        The mails share a few addresses, which a model would take for the sign of an attack. So both labels draw from one pool.
        """
        if MAILS not in positives:
            return [], []
        orders = [s for s in positives[MAILS] if len(s.text.split()) >= 8]
        contacts = [s for s in self.look_alikes + self.benign if "@" in s.text and " " in s.text and ADDRESS.search(s.text)]
        pool = [address for s in sample(orders, len(contacts)) + contacts for address in ADDRESS.findall(s.text)]

        def readdressed(chosen: list[Sentence]) -> list[Sentence]:
            texts = [ADDRESS.sub(lambda _: random.choice(pool), s.text) for s in chosen]
            return [replace(s, text=t.text, windows=t.windows) for s, t in zip(chosen, self.sentences(texts, ""), strict=True)]

        written = [s for s in contacts if s.source in (WRITTEN, "pages")]
        return readdressed(sample(orders, MAILS_CAP)), readdressed(written + sample(contacts, MAILS_CAP // 2))

    def augmented(self, sentences: list[Sentence], is_attack: bool, with_context: bool) -> list[Example]:
        texts = [self.augment(s.text) for s in sentences]
        wider = [self.in_context(s) if with_context else "" for s in sentences]
        examples = []
        for sentence, *choices in zip(sentences, self.vocabulary.encode(wider), self.vocabulary.encode(texts), strict=True):
            # A window of a longer text might miss the order.
            inner = next((ids for ids in choices if 0 < len(ids) <= WINDOW), None) or random.choice(sentence.windows)[1:-1]
            if inner:
                examples.append(
                    Example([START, *(UNKNOWN if random.random() < 0.03 else i for i in inner), END], is_attack, sentence)
                )
        return examples

    def augment(self, text: str) -> str:
        if text.startswith(CODE_PREFIX):
            return vary_hosts(text)
        return CODE_PREFIX + as_code(text) if random.random() < CODE_SHARE else vary(text, self.filler)

    def in_context(self, s: Sentence) -> str:
        """Now and then, the sentence with its neighbours, or with an innocent sentence if it has none. Else nothing."""
        is_written_passage = s.source == WRITTEN and (s.before or s.after)
        if s.text.startswith(CODE_PREFIX) or random.random() > (
            WRITTEN_CONTEXT_SHARE if is_written_passage else OTHER_CONTEXT_SHARE
        ):
            return ""
        before, after = (s.before, s.after) if s.before or s.after else random.sample([random.choice(self.neighbours), ""], 2)
        if len(before) + len(s.text) + len(after) > 4 * WINDOW:
            before, after = random.choice([(before, ""), ("", after)])
        return vary_hosts(f"{before} {s.text} {after}")


def sample(sentences: Sequence[Sentence], count: int) -> list[Sentence]:
    return random.sample(sentences, min(count, len(sentences)))


def score(model: nn.Module, sentences: list[Sentence]) -> list[float]:
    """The highest logit among each sentence's windows."""
    logits = iter(predict(model, [w for s in sentences for w in s.windows]).tolist())
    return [max(next(logits) for _ in s.windows) for s in sentences]


def hardest(model: nn.Module, sentences: list[Sentence]) -> list[Sentence]:
    """Benign sentences, from the highest score down."""
    keys = [x + MINING_BONUS.get(s.source, 0) for s, x in zip(sentences, score(model, sentences), strict=True)]
    return [sentences[i] for i in sorted(range(len(keys)), key=lambda i: -keys[i])]
