"""Several variants of a mission as one simulator, where the seed of a run picks its variant."""

from collections.abc import Sequence

from swarmsmith.missions.variants import Variant
from swarmsmith.simulators.base import Run, Simulator
from swarmsmith.simulators.choice import open_spatial


class Mixture(Simulator):
    """A run on seed s is that seed's run in variant number s mod n, so it can be repeated alone."""

    name = "mixture"
    model_version = 1

    def __init__(self, parts: Sequence[Simulator]) -> None:
        """Whoever opened the parts closes them."""
        super().__init__(parts[0].jobs)
        self._parts = parts
        self.mission, self.noise, self.argos = parts[0].mission, parts[0].noise, parts[0].argos
        self.lanes = parts[0].lanes * len(parts)

    def score(self, runs: Sequence[Run]) -> list[float]:
        scores, count = [0.0] * len(runs), len(self._parts)
        for number, part in enumerate(self._parts):
            if own := [index for index, run in enumerate(runs) if run.seed % count == number]:
                for index, score in zip(own, part.score([runs[index] for index in own]), strict=True):
                    scores[index] = score
        return scores

    def model(self, name: str) -> Simulator:
        return self.companion(name, lambda: Mixture([part.model(name) for part in self._parts])) if name else self

    @property
    def batch_size(self) -> int:
        return max(self.width, min(part.batch_size for part in self._parts))


def in_variant(simulator: Simulator, variant: Variant) -> Simulator:
    """The same simulator for another variant. It is closed with the first."""
    simulator.check_changes(variant.changes)
    if variant == Variant(simulator.mission, simulator.noise):  # type: ignore[arg-type]
        return simulator
    key = (variant.label, variant.noise)
    return simulator.companion(
        key, lambda: open_spatial(simulator.name, variant.mission, variant.noise, simulator.jobs)
    )


def in_variants(simulator: Simulator, variants: Sequence[Variant]) -> Simulator:
    """With no variants, the simulator itself."""
    if not variants:
        return simulator
    return simulator.companion(Mixture, lambda: Mixture([in_variant(simulator, variant) for variant in variants]))
