"""The file that lists a laboratory's robots."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from swarmsmith.errors import choose
from swarmsmith.exports.contents import from_template
from swarmsmith.storage.files import read_text
from swarmsmith.storage.toml_files import Count, Schema, parse_toml, validated

FLEET_FILE = "fleet.toml"
MAX_ROBOTS = 255  # a radio id is one byte


def _name(text: str) -> str:
    """ssh may hand these to a shell, in a ProxyCommand, so they are limited rather than quoted."""
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.:-]*", text.strip()):
        raise ValueError(
            f"{text!r} may have only letters, digits and _ . : - (not first); the user has a key of its own"
        )
    return text.strip()


def _path(text: str) -> str:
    if not text.isprintable() or not text.strip():
        raise ValueError(f"{text!r} is empty, or has a control character")
    return text


def _model(text: Any) -> str:
    spellings = {f"{e}puck{n}": f"e-puck{n.strip()}" for e in ("e-", "e") for n in ("1", "2", " 1", " 2")}
    return spellings[choose("model", text, spellings)]


Name = Annotated[str, AfterValidator(_name)]
PathText = Annotated[str, Field(max_length=1000), AfterValidator(_path)]
Model = Annotated[str, BeforeValidator(_model)]
Port = Annotated[Count, Field(ge=1, le=65535)]


class FleetRobot(Schema):
    host: Name
    id: Annotated[Count, Field(ge=1, le=MAX_ROBOTS)]
    # These default to the fleet's.
    user: Name | None = None
    port: Port | None = None
    folder: PathText | None = None
    model: Model | None = None
    bus: PathText | None = None


class Fleet(Schema):
    format: Literal[1] = 1
    robots: Annotated[tuple[FleetRobot, ...], Field(min_length=1, max_length=MAX_ROBOTS)]
    user: Name | None = None
    port: Port | None = None
    folder: PathText = "swarmsmith"  # on the robot, from the user's home
    model: Model | None = None
    bus: PathText | None = None
    program: PathText = "automode"  # on an Overo board
    ssh_config: PathText | None = None

    def of(self, robot: FleetRobot, setting: str) -> Any:
        return getattr(robot, setting) or getattr(self, setting)

    def login(self, robot: FleetRobot) -> str:
        return "@".join(filter(None, [self.of(robot, "user"), robot.host]))

    @model_validator(mode="after")
    def _robots_differ(self) -> Self:
        places = [(r.host.lower(), self.of(r, "port"), self.of(r, "folder")) for r in self.robots]
        if (most := Counter(robot.id for robot in self.robots).most_common(1)[0])[1] > 1:
            raise ValueError(f"robots: two have the id {most[0]}, and so could not hear each other")
        if (same := Counter(places).most_common(1)[0])[1] > 1:
            raise ValueError(f"robots: {same[0][0]} is listed twice")
        return self


def read_fleet(path: Path) -> Fleet:
    return parse_fleet(read_text(path, megabytes=1), path)


def parse_fleet(text: str, origin: object) -> Fleet:
    return validated(Fleet, parse_toml(text, origin), origin)


def fleet_template(target: str, robots: int) -> str:
    settings = 'user = "pi"\nmodel = "e-puck2"  # or "e-puck1"'
    if target == "overo":
        settings = 'user = "root"\nprogram = "automode"  # its name on the PATH, or its full path'
    rows = "".join(f'  {{ host = "epuck{i}.local", id = {i} }},\n' for i in range(1, min(robots, MAX_ROBOTS) + 1))
    return from_template("fleet.toml", settings=settings, robots=rows.rstrip())
