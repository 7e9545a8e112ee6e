"""Finds which blocks of a page are in its reference text, and scores a result as WCXB does."""

import re
from collections import Counter, defaultdict

SHORTEST_RUN = 3  # words; shorter matches are mostly chance
MOST_PLACES = 12  # tried for each run, which bounds the time on repetitive pages


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def f1(text: str, reference: str) -> float:
    """The F1 between two bags of words."""
    got, wanted = Counter(words_of(text)), Counter(words_of(reference))
    total = got.total() + wanted.total()
    return 2 * (got & wanted).total() / total if total else 1.0


def common_runs(page: list[str], reference: list[str]) -> list[tuple[int, int, int]]:
    """Length, start in the page and start in the reference of each run of words that both have."""
    places = defaultdict(list)
    for j in range(len(reference)):
        places[tuple(reference[j : j + SHORTEST_RUN])].append(j)
    runs = []
    for i in range(len(page)):
        for j in places.get(tuple(page[i : i + SHORTEST_RUN]), [])[:MOST_PLACES]:
            if i and j and page[i - 1] == reference[j - 1]:
                continue
            size = 0
            while i + size < len(page) and j + size < len(reference) and page[i + size] == reference[j + size]:
                size += 1
            runs.append((size, i, j))
    return runs


def shares_in_reference(blocks: list[list[str]], reference: list[str]) -> list[float]:
    """The share of each block's words that are in the reference.

    Longer runs are matched first and each word of the reference is used once, so a
    teaser or a table of contents gets no credit for repeating the text.
    """
    page = [word for block in blocks for word in block]
    found, used = [False] * len(page), [False] * len(reference)
    for size, i, j in sorted(common_runs(page, reference), key=lambda run: -run[0]):
        free = [k for k in range(size) if not found[i + k] and not used[j + k]]
        if len(free) >= SHORTEST_RUN:
            for k in free:
                found[i + k] = used[j + k] = True

    # What is left of the reference is short or reordered, as names and prices are.
    left = Counter(word for word, is_used in zip(reference, used, strict=True) if not is_used)
    shares, start = [], 0
    for block in blocks:
        matched = sum(found[start : start + len(block)])
        start += len(block)
        if not matched and block and left[block[0]] and all(left[word] >= n for word, n in Counter(block).items()):
            left.subtract(block)
            matched = len(block)
        shares.append(matched / max(len(block), 1))
    return shares
