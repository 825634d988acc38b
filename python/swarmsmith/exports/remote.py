"""`fleet`: one action on all the robots of an export, over ssh."""

import io
import re
import shutil
import subprocess
import tarfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from swarmsmith.architectures import Controllers, read_controller
from swarmsmith.architectures.machine.parsing import UnknownLibrary
from swarmsmith.errors import InputError, choose, real_number
from swarmsmith.exports.exporting import EXPORT_FILE
from swarmsmith.exports.fleet_file import FLEET_FILE, read_fleet
from swarmsmith.exports.pi_puck import refuse_colours
from swarmsmith.exports.scripts import OveroScripts, PiPuckScripts
from swarmsmith.exports.ssh import Link
from swarmsmith.libraries import LibraryLike
from swarmsmith.libraries.loading import library_in
from swarmsmith.missions import TICK
from swarmsmith.robots import EPUCK
from swarmsmith.storage.files import PathLike, as_path, replacing
from swarmsmith.storage.json_files import EXPORT_FORMAT, read_record
from swarmsmith.storage.toml_files import listed

_ACTIONS = {
    "pi-puck": ("copy", "build", "calibrate", "check", "start", "stop", "logs"),
    "overo": ("copy", "check", "start", "stop"),
}
_READY = "swarmsmith-ready"

Scripts = PiPuckScripts | OveroScripts


@dataclass(frozen=True)
class Answer:
    id: int
    host: str
    succeeded: bool
    output: str

    def __str__(self) -> str:
        head = f"{self.id:3} {self.host}: {'ok' if self.succeeded else 'FAILED'}"
        return "\n      ".join([head, *self.output.splitlines()[-12:]])


def fleet(
    folder: PathLike,
    action: str,
    *,
    robots: int | Sequence[int] = (),
    controller: Controllers | None = None,
    library: LibraryLike | None = None,
    duration: float | None = None,
) -> list[Answer]:
    """Copy, build, calibrate, check, start or stop the robots in an export's fleet file, or fetch their logs.

    `robots` limits that to some ids. No robot starts unless all are ready. `controller` and `duration` replace the
    exported ones for one run on Pi-pucks.
    """
    folder = as_path(folder)
    record = read_record(folder / EXPORT_FILE, "target", "files", newest=EXPORT_FORMAT)
    if record["target"] not in _ACTIONS:
        raise InputError(f"{folder} is an export for {record['target']}, which has no robots")
    action = choose(f"action for {record['target']}", action, _ACTIONS[record["target"]])
    links = _links(folder, listed(robots))
    options = []
    if controller is not None:
        options += ["--controller", _for_the_program(controller, library, folder, record.get("format", 1))]
    options += [] if duration is None else ["--duration", str(real_number("--duration", duration, TICK, 20_000))]
    if options and (record["target"] == "overo" or action not in ("check", "start")):
        raise InputError("--controller and --duration are for checking and starting Pi-pucks")
    if not shutil.which("ssh"):
        raise InputError("ssh is not installed; install OpenSSH's client")
    scripts = PiPuckScripts(record["files"], options) if record["target"] == "pi-puck" else OveroScripts()

    if action in ("check", "start"):
        return _start_together(links, scripts, only_check=action == "check")
    if action == "calibrate" and isinstance(scripts, PiPuckScripts):
        return [_calibrate(link, scripts) for link in links]
    each: dict[str, Callable[[Link], Answer]] = {
        "copy": lambda link: _copy(link, scripts.files(link)),
        "build": lambda link: _ask(link, f"cd {link.folder} && make -s"),
        "stop": lambda link: _ask(link, f"cd {link.folder} && {scripts.stop(link)}"),
        "logs": _fetch_logs,
    }
    with ThreadPoolExecutor(len(links)) as threads:
        return list(threads.map(each[action], links))


def _for_the_program(source: Controllers, library: LibraryLike | None, folder: Path, export_format: int) -> str:
    try:
        controller = read_controller(source, library=library)
    except UnknownLibrary:
        controller = read_controller(source, library=library or library_in(folder))
    controller.require(EPUCK, "a fleet")
    refuse_colours(controller)
    if export_format > 1:
        return controller.bundle()
    if not controller.library.is_default:
        raise InputError(f"the program in {folder} has only Chocolate's modules; export again, and copy and build that")
    return controller.automode_string()


def _links(folder: Path, ids: Sequence[int]) -> list[Link]:
    file = read_fleet(folder / FLEET_FILE)
    if unknown := set(ids) - {robot.id for robot in file.robots}:
        raise InputError(f"--robot: {folder / FLEET_FILE} has no robot with the id {unknown.pop()}")
    return [Link(file, robot, folder) for robot in file.robots if robot.id in ids or not ids]


def _answer(link: Link, succeeded: bool, output: bytes) -> Answer:
    return Answer(link.robot.id, link.robot.host, succeeded, output.decode(errors="replace").strip())


def _ask(link: Link, script: str, sent: bytes = b"") -> Answer:
    finished = link.run(script, sent)
    return _answer(link, finished.returncode == 0, finished.stdout + finished.stderr)


def _copy(link: Link, names: Sequence[str]) -> Answer:
    """Files get the robot's own time, for its clock may be far from ours, and `make` compares times."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.size = len(content := (link.export / name).read_bytes())
            tar.addfile(entry, io.BytesIO(content))
    return _ask(link, f"mkdir -p {link.folder} && cd {link.folder} && tar -xmf -", archive.getvalue())


def _calibrate(link: Link, scripts: PiPuckScripts) -> Answer:
    print(f"\nRobot {link.robot.id}, {link.robot.host}", flush=True)
    command = link.command(f"cd {link.folder} && {scripts.calibrate(link)}", ["-t"])
    return _answer(link, subprocess.run(command, check=False).returncode == 0, b"")


def _start_together(links: list[Link], scripts: Scripts, only_check: bool) -> list[Answer]:
    """Each robot checks itself and waits on its open connection, so their clocks need not agree."""
    with ExitStack() as stack:
        sessions = []
        for link in links:
            steps = [f"cd {link.folder}", scripts.check(link), f"echo {_READY}", "read go", scripts.start(link)]
            sessions.append(stack.enter_context(link.open(" && ".join(steps))))
        checks = [_await_ready(link, session) for link, session in zip(links, sessions, strict=True)]
        if not all(check.succeeded for check in checks):
            return checks
        scripts.refuse_clashes([check.output for check in checks])
        if only_check:
            return checks
        for session in sessions:
            with suppress(BrokenPipeError):  # its exit status will tell
                session.stdin.write(b"go\n")  # type: ignore[union-attr]
        outputs = [session.communicate()[0] for session in sessions]
        return [_answer(link, s.returncode == 0, text) for link, s, text in zip(links, sessions, outputs, strict=True)]


def _await_ready(link: Link, session: subprocess.Popen[bytes]) -> Answer:
    output = b""
    for line in session.stdout or ():
        if line.strip() == _READY.encode():
            return _answer(link, True, output)
        output += line
    return _answer(link, False, output)


def _fetch_logs(link: Link) -> Answer:
    finished = link.run(f"cd {link.folder} && mkdir -p logs && cd logs && tar -cf - .")
    if finished.returncode or not tarfile.is_tarfile(io.BytesIO(finished.stdout)):
        return _answer(link, False, finished.stderr or b"Its shell prints something of its own at every login.")
    (folder := link.export / "logs").mkdir(exist_ok=True)
    fetched = 0
    with tarfile.open(fileobj=io.BytesIO(finished.stdout)) as tar:
        for entry in tar:
            path = folder / entry.name.removeprefix("./")
            is_log = entry.isfile() and re.fullmatch(r"\./[\d-]+robot[\d-]+\.csv", entry.name)
            # A log that was fetched during its run has grown since.
            if (
                is_log
                and (content := tar.extractfile(entry))
                and (not path.exists() or path.stat().st_size < entry.size)
            ):
                with replacing(path) as temporary:
                    temporary.write_bytes(content.read())
                fetched += 1
    return _answer(link, True, f"{fetched} new in {folder}".encode())
