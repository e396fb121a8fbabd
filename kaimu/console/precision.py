"""The precision that a random audit shows."""

import math
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Precision(NamedTuple):
    right: int
    audited: int

    @property
    def estimate(self) -> float:
        return self.right / self.audited

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest for small samples and for those with no error."""
        centre = self.right + _Z**2 / 2
        spread = _Z * math.sqrt(self.right * (1 - self.estimate) + _Z**2 / 4)
        total = self.audited + _Z**2
        return max((centre - spread) / total, 0), min((centre + spread) / total, 1)
