"""The mean and the variance of scores that arrive one by one, by Welford's method."""

from dataclasses import dataclass


@dataclass(eq=False, kw_only=True)
class Tally:
    runs: int = 0
    mean: float = 0.0
    squares: float = 0.0  # of the deviations from the mean

    @property
    def variance(self) -> float:
        return self.squares / (self.runs - 1)

    def add(self, score: float) -> None:
        self.runs += 1
        deviation = score - self.mean
        self.mean += deviation / self.runs
        self.squares += deviation * (score - self.mean)
