"""What this installation can do."""

from dataclasses import dataclass
from importlib.metadata import version

from swarmsmith.robots import EPUCK
from swarmsmith.simulators import simulator_class
from swarmsmith.simulators.argos.installation import Installation, find_installation, unused_root
from swarmsmith.simulators.base import usable_cores
from swarmsmith.simulators.builtin import instruction_sets


@dataclass(frozen=True)
class Diagnosis:
    version: str
    cores: int
    instruction_sets: dict[str, int]  # their lanes, the fastest first
    argos: Installation
    default_simulator: str
    warning: str = ""  # about ARGOS_ROOT

    def __str__(self) -> str:
        sets = ", ".join(f"{name} ({lanes} lanes)" for name, lanes in self.instruction_sets.items())
        argos = f"usable: {self.argos.status}" if self.argos.usable else f"not usable: {self.argos.status}."
        lines = [
            f"Swarmsmith {self.version}, with {self.cores} cores",
            f"builtin  usable: {sets}",
            f"argos    {argos}",
        ]
        remedy = [f"         {advice}" for advice in (self.argos.remedy, self.warning) if advice]
        return "\n".join(
            [
                *lines,
                *remedy,
                f"The default simulator is {self.default_simulator}. Kheperas run in builtin and microscopic.",
            ]
        )


def doctor() -> Diagnosis:
    """Which simulators and instruction sets are usable, and how to get what is missing."""
    return Diagnosis(
        version("swarmsmith"),
        usable_cores(),
        instruction_sets(),
        find_installation(),
        simulator_class(None, EPUCK).name,
        unused_root(),
    )
