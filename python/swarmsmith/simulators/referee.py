"""What a mission makes of a trajectory: how its world turned out, and its score."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from swarmsmith import _core
from swarmsmith.errors import InputError, choose, located, plain_name, real_number
from swarmsmith.missions import Mission, Noise, Trajectory, WorldState
from swarmsmith.missions.shapes import moved_to
from swarmsmith.missions.world_state import CASE, DRAWN
from swarmsmith.simulators.scene import scene_text

Drawn = Mapping[str, float | str]  # as in WorldState


class Referee:
    def __init__(self, mission: Mission) -> None:
        self.mission = mission
        self._cases, self._events = sorted(mission.cases), sorted(mission.events)
        self._timed = [name for name in self._events if isinstance(mission.events[name].time, tuple)]
        self._keys = [CASE] * (len(self._cases) > 1) + self._timed
        self._keys += [f"{name}.{axis}" for name in mission.drawn_regions for axis in "xy"]

    @cached_property
    def _kernel(self) -> _core.Referee:
        return _core.Referee(scene_text(self.mission, Noise()))

    def simulated(self, trajectory: Trajectory, seed: int) -> Trajectory:
        """With the world that this seed draws."""
        mission = self.mission
        if not (self._keys or mission.wall_lights):
            return self._in_world(trajectory, {}, {})
        case, ticks, centres, blocks = self._kernel.draw(seed)
        drawn: dict[str, float | str] = {CASE: self._cases[case]} if self._cases else {}
        drawn |= {name: self._seconds(ticks[self._events.index(name)]) for name in self._timed}
        for name, (x, y) in zip(mission.drawn_regions, centres, strict=True):
            drawn |= {f"{name}.x": x, f"{name}.y": y}
        return self._in_world(trajectory, drawn, dict(zip(sorted(mission.wall_lights), blocks, strict=True)))

    def staged(self, trajectory: Trajectory, given: Drawn) -> Trajectory:
        """With the world that the user says it had. What is not `given` is taken from the trajectory."""
        own = {plain_name(key): value for key, value in trajectory.world.drawn.items()}
        values = own | {plain_name(choose("drawn value", key, self._keys)): value for key, value in given.items()}
        if missing := [key for key in self._keys if plain_name(key) not in values]:
            raise InputError(
                f"{self.mission.name} draws {', '.join(missing)} for each run. Say what it was in this one with "
                f"--drawn {missing[0]}=VALUE, or in a column {DRAWN}{missing[0]}"
            )
        drawn = {key: self._checked(key, values[plain_name(key)]) for key in self._keys}
        return self._in_world(trajectory, drawn, trajectory.world.blocks)

    def score(self, trajectory: Trajectory) -> float:
        self.mission.require_objective()
        return float(self.mission.scorer(trajectory)) if self.mission.scorer else self._scores(trajectory, 1)[-1]

    def running_scores(self, trajectory: Trajectory) -> list[float]:
        """By the mission's own objective, for each row of the trajectory."""
        return self._scores(trajectory, len(trajectory.positions))

    def _scores(self, trajectory: Trajectory, rows: int) -> list[float]:
        if trajectory.costs is not None:
            return list(trajectory.costs.mean(axis=1, dtype=float).tolist())
        return self._kernel.follow(self._draw(trajectory.world.drawn), trajectory.positions, rows)[0]

    def _checked(self, key: str, value: float | str) -> float | str:
        with located(f"the drawn {key}"):
            if key == CASE:
                return choose("case", str(value), self._cases)
            try:
                number = float(value.replace(",", ".")) if isinstance(value, str) else value
            except ValueError:
                raise InputError(f"it must be a number, not '{value}'") from None
            if key in self._timed:
                return real_number("its time in seconds", number, *map(self._seconds, self.mission.events[key].ticks))
            name, _, axis = key.rpartition(".")
            bounds = self.mission.extent(name).bounds["xy".index(axis) :: 2]
            return real_number("its place in metres", number, *bounds)

    def _seconds(self, ticks: int) -> float:
        return round(ticks * self.mission.tick, 6)

    def _draw(self, drawn: Drawn) -> "_core.WorldDraw":
        mission = self.mission
        ticks = [
            round(float(drawn[name]) / mission.tick) if name in self._timed else mission.events[name].ticks[0]
            for name in self._events
        ]
        centres = [(float(drawn[f"{name}.x"]), float(drawn[f"{name}.y"])) for name in mission.drawn_regions]
        return (
            self._cases.index(str(drawn[CASE])) if CASE in drawn else 0,
            ticks,
            centres,
            [0] * len(mission.wall_lights),
        )

    def _in_world(self, trajectory: Trajectory, drawn: Drawn, blocks: Mapping[str, int]) -> Trajectory:
        mission, drawn = self.mission, {**({CASE: self._cases[0]} if self._cases else {}), **drawn}
        draw = self._draw(drawn)
        ticks = self._kernel.follow(draw, trajectory.positions, 0)[1] if self._events else []
        events = {name: self._seconds(tick) or None for name, tick in zip(self._events, ticks, strict=True)}
        centres = zip(mission.drawn_regions, draw[2], strict=True)
        regions = mission.regions | {name: moved_to(mission.regions[name], centre) for name, centre in centres}
        return replace(trajectory, world=WorldState(drawn, events, regions, blocks))
