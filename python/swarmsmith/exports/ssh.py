"""Commands on robots. Text from the fleet file reaches their shells only through `shlex`."""

import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from swarmsmith.exports.fleet_file import Fleet, FleetRobot

_SECONDS_TO_CONNECT = 10


@dataclass(frozen=True)
class Link:
    fleet: Fleet
    robot: FleetRobot
    export: Path  # the folder on this computer

    @property
    def folder(self) -> str:
        """Quoted, and such that no command takes it for an option."""
        path = re.sub(r"^~(/+|$)", "", self.fleet.of(self.robot, "folder"))
        return shlex.quote(path if path.startswith("/") else f"./{path}")

    def command(self, script: str, options: Sequence[str] = ("-T", "-o", "BatchMode=yes")) -> list[str]:
        words = ["ssh", *options, "-o", f"ConnectTimeout={_SECONDS_TO_CONNECT}", "-o", "ServerAliveInterval=5"]
        if self.fleet.ssh_config:
            words += ["-F", str(self.export / Path(self.fleet.ssh_config).expanduser())]
        if port := self.fleet.of(self.robot, "port"):
            words += ["-p", str(port)]
        return [*words, "--", self.fleet.login(self.robot), script]

    def run(self, script: str, sent: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(self.command(script), input=sent, capture_output=True, check=False)

    def open(self, script: str) -> subprocess.Popen[bytes]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(self.command(script), bufsize=0, **pipes)  # type: ignore[call-overload, no-any-return]
