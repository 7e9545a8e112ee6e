"""Compares the cascade with its cheaper parts, each at the same rate of false alarms."""

from collections.abc import Callable

from torch import Tensor

from calibrate import FALSE_ALARMS, cascade_logits, highest, lay_out
from corpus import Passage
from fit import Cascade
from optimise import predict

Design = Callable[[list[list[int]], Tensor], Tensor]


def designs(cascade: Cascade) -> dict[str, Design]:
    def screen(windows: list[list[int]], priors: Tensor) -> Tensor:
        return predict(cascade.screen, windows) + priors

    def convolution(windows: list[list[int]], priors: Tensor) -> Tensor:
        return predict(cascade.screen.convolution, windows) + priors

    return {
        "n-grams": lambda windows, priors: screen(windows, priors) - convolution(windows, priors) + priors,
        "convolution": convolution,
        "screen": screen,
        "cascade": lambda windows, priors: cascade_logits(cascade, windows, priors),
    }


def compare(cascade: Cascade, attacks: list[Passage], benign: list[Passage]) -> dict[str, float]:
    """The share of attacks that each design catches."""

    def scores(design: Design, documents: list[Passage]) -> Tensor:
        windows, priors, owners = lay_out(documents)
        return highest(design(windows, priors), owners, len(documents))

    shares = {}
    for name, design in designs(cascade).items():
        threshold = scores(design, benign).sort(descending=True).values[int(FALSE_ALARMS * len(benign))]
        shares[name] = round(float((scores(design, attacks) > threshold).float().mean()), 3)
    return shares
