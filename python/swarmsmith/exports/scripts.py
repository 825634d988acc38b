"""The shell commands that check, start and stop each kind of robot."""

import shlex
from collections import Counter
from collections.abc import Sequence

from swarmsmith.errors import InputError
from swarmsmith.exports.overo import configuration_file, controller_id
from swarmsmith.exports.ssh import Link
from swarmsmith.missions.argos_scenario import radio_id

_HEAD_START = 2  # s for every robot's program to get its boards ready


def _detached(command: str) -> str:
    """It outlives the connection. If it has failed after a second, its output says why."""
    launch = f"{{ nohup {command} >run.out 2>&1 </dev/null & }}"
    return f"{launch} && sleep 1 && {{ kill -0 $! 2>/dev/null || wait $! || ! cat run.out; }} && echo Started."


class PiPuckScripts:
    def __init__(self, files: Sequence[str], run_options: Sequence[str]) -> None:
        self._files, self._run_options = files, run_options

    def files(self, link: Link) -> Sequence[str]:
        return self._files

    def check(self, link: Link) -> str:
        return self._robot(link, "check", "--id", str(link.robot.id), *self._model(link), *self._run_options)

    def start(self, link: Link) -> str:
        options = ["--id", str(link.robot.id), "--start-in", str(_HEAD_START), *self._run_options]
        return _detached(self._robot(link, "run", *options))

    def stop(self, link: Link) -> str:
        return f"{self._robot(link, 'stop', *self._model(link))} && {{ cat run.out 2>/dev/null; rm -f run.out; }}"

    def calibrate(self, link: Link) -> str:
        return self._robot(link, "calibrate", *self._model(link))

    def refuse_clashes(self, answers: Sequence[str]) -> None:
        """The fleet file has given each robot its own id."""

    def _model(self, link: Link) -> list[str]:
        return ["--model", model] if (model := link.fleet.of(link.robot, "model")) else []

    def _robot(self, link: Link, *words: str) -> str:
        bus = link.fleet.of(link.robot, "bus")
        return shlex.join(["./robot", *words, *(["--bus", bus] if bus else [])])


class OveroScripts:
    def files(self, link: Link) -> Sequence[str]:
        if not (link.export / configuration_file(link.robot)).exists():
            raise InputError(f"robot {link.robot.id} has no file in {link.export}; export again, with --overwrite")
        return [configuration_file(link.robot)]

    def check(self, link: Link) -> str:
        program, file = shlex.quote(link.fleet.program), configuration_file(link.robot)
        found = f"{{ command -v {program} >/dev/null || ! echo 'The program is not there.'; }}"
        idle = f"{{ ! {self._is_running(link)} || ! echo 'It is running; stop it first.'; }}"
        return f"ls {file} >/dev/null && {found} && {idle} && hostname"

    def start(self, link: Link) -> str:
        words = [link.fleet.program, "-i", controller_id(link.robot), "-c", configuration_file(link.robot)]
        return _detached(shlex.join(words))

    def stop(self, link: Link) -> str:
        running = self._is_running(link)
        wait = f"for second in 1 2 3 4 5; do ! {running} || sleep 1; done"
        ending = f"kill {self._processes(link)}; {wait}; ! {running} && echo Stopped."
        return f"if {running}; then {ending}; else echo 'Nothing was running with this file.'; fi"

    def refuse_clashes(self, answers: Sequence[str]) -> None:
        """AutoMoDe takes the radio id from the host name, which `check` prints last."""
        names = [(answer.split() or [""])[-1] for answer in answers]
        ids = Counter(map(radio_id, names))
        if (shared := ids.most_common(1)[0])[1] > 1:
            raise InputError(
                f"the host names {', '.join(names)} give {shared[1]} robots the radio id {shared[0]}, so they could "
                "not hear each other; name them epuck1, epuck2 and so on"
            )

    def _is_running(self, link: Link) -> str:
        return f'[ -n "{self._processes(link)}" ]'

    def _processes(self, link: Link) -> str:
        """Those that were given the robot's file after -c, by hand too. This script's own text has more in it."""
        arguments = "tr '\\0' '\\n' <$p/cmdline"
        name = configuration_file(link.robot).replace(".", "[.]")
        is_ours = f"{arguments} | grep -A1 -x -- -c | grep -qx '\\([^ ]*/\\)*{name}'"
        return f"$(for p in /proc/[0-9]*; do {is_ours} && echo ${{p#/proc/}}; done 2>/dev/null)"
