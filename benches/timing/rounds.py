"""Rates taken in turn, their ratios, and how they are written."""

import statistics
from collections.abc import Callable, Iterable, Sequence

# Each call works for a moment, and gives the work done in a second.
Rate = Callable[[], float]
# One figure from each round.
Sample = list[float]


def in_turn(rates: Sequence[Rate], rounds: int) -> list[Sample]:
    """A sample of each rate. Every other round runs backwards, so that a drift of the machine favours none."""
    samples: list[Sample] = [[] for _ in rates]
    order = list(zip(rates, samples, strict=True))
    for _ in range(rounds):
        for rate, sample in order:
            sample.append(rate())
        order.reverse()
    return samples


def over(top: Sample, bottom: Sample) -> Sample:
    return [a / b for a, b in zip(top, bottom, strict=True)]


def times(sample: Sample, factor: float) -> Sample:
    return [it * factor for it in sample]


def geometric_mean(samples: Iterable[Sample]) -> Sample:
    return [statistics.geometric_mean(one_round) for one_round in zip(*samples, strict=True)]


def figure(value: float) -> str:
    """Three significant digits, as in 0.0125, 4.70, 109k or 1.09M."""
    value = float(f"{value:.3g}")
    size, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / size:#.3g}".rstrip(".") + suffix


def median(sample: Sample) -> str:
    return figure(statistics.median(sample))


def ranged(sample: Sample) -> str:
    return f"{median(sample)} ({figure(min(sample))} to {figure(max(sample))})"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
