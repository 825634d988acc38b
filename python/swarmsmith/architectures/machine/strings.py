"""Reading one of AutoMoDe's controller strings, in any of its ordinary spellings."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parts import MAX_STATES, MAX_TRANSITIONS, State, Transition
from swarmsmith.architectures.machine.readable import NUMBER
from swarmsmith.errors import InputError
from swarmsmith.libraries import Library, Module, load_library
from swarmsmith.libraries.library import STRING_LIBRARIES, STRING_LIBRARY

_XML_ATTRIBUTE = re.compile(r"""fsm-config\s*=\s*(["'])(.*?)\1""")
_END_OF_COMMAND = re.compile(r"#|\s\d?>|[|;&]")
_ANY_FLAG = re.compile(r"--(nstates|[a-z]+\d+(x\d+)?)")
_PARAMETER_FLAG = re.compile(r"--(?![snc]\d)[a-z]+(?:(\d+)|(\d+x\d+))")
_MODULE_FLAG = re.compile(r"--([sc])\d+(?:x\d+)?")
_DASHES = "\u2010-\u2015\u2212"
_TYPESET_DASH = re.compile(
    rf"""(?<![^\s"'=])(?:[-{_DASHES}]{{1,2}} ?(?={_ANY_FLAG.pattern[2:]}\b)|[{_DASHES}]{{1,2}}(?=[a-z]{{2}}))""",
    re.IGNORECASE,
)
_STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
# automode_main's own options, which are no part of the controller.
_RUNNER_SWITCHES = {
    "-n",
    "-r",
    "-t",
    "-z",
    "--no-color",
    "--readable",
    "--readable-fsm",
    "--history",
    "--fsm-config",
}
_RUNNER_OPTIONS = {"-c", "-s", "-l", "-e", "--config-file", "--seed", "--log-file", "--logerr-file"}
_WORD = re.compile(r"""(?<!\S)(?:"[^"-][^"]*"|'[^'-][^']*')(?!\S)|[^\s"'=]+""")


def parse_string(text: str, library: Library | None) -> Machine:
    """Raises InputError, naming the flag at fault."""
    flags = _split_into_flags(as_typed(text).lower())
    if library:
        return _read(flags, library)
    usual, library = load_library(STRING_LIBRARY), _library_of(flags)
    try:
        return _read(flags, library)
    except InputError as error:
        if all(map(_own_flag(usual).fullmatch, flags)) or library is usual:
            return _read(flags, usual)  # an id alone is more likely a slip, which this names
        raise InputError(f"its flags are most like those of {library.name}, but {error}") from None


def _read(flags: dict[str, str], library: Library) -> Machine:
    _refuse_other_flavours(flags, library)
    reader = _FlagReader(flags, library)
    count = reader.whole("--nstates", 1, MAX_STATES)
    machine = Machine(tuple(reader.state(i, count) for i in range(count)))
    reader.refuse_leftovers()
    return machine


def as_typed(text: str) -> str:
    """Undo what typesetting does to flags: a dash for two hyphens, ligatures, and curly quotes."""
    return _TYPESET_DASH.sub("--", normalize("NFKC", text).translate(_STRAIGHT_QUOTES))


def continues_flags(line: str) -> bool:
    """Whether it can only be the rest of a controller that was wrapped."""
    typed = as_typed(line).lower()
    is_first = "--nstates" in typed or "--nroot" in typed
    return not is_first and bool(_ANY_FLAG.search(typed) or NUMBER.fullmatch(typed.strip("\"'/> ")))


def _split_into_flags(text: str) -> dict[str, str]:
    attribute = _XML_ATTRIBUTE.search(text)
    body = attribute[2] if attribute else _END_OF_COMMAND.split(text, maxsplit=1)[0]
    after = "" if attribute else text[len(body) :].partition("#")[0].strip()
    if "--nstates" in body and "--nstates" in after:
        raise InputError("--nstates appears twice; keep one controller per line")
    if "--nstates" in body and (lost := _ANY_FLAG.search(after)):
        raise InputError(f"'{after.split()[0][:2]}' ends the controller, but {lost[0]} comes after it; take it out")
    words = _WORD.findall(body.removeprefix("\ufeff"))
    # A command's name, or irace's configuration number, may come first.
    first_flag = next((i for i, word in enumerate(words) if word.startswith("-")), None)
    if first_flag is None or words[first_flag].startswith("->"):
        raise InputError(
            "this is no controller, which starts with --nstates or a library's name; begin a comment with #"
        )
    flags: dict[str, str] = {}
    rest = iter(words[first_flag:])
    for flag in rest:
        if flag in _RUNNER_SWITCHES:
            continue
        if not flag.startswith("-"):
            raise InputError(f"expected a flag after {next(reversed(flags), 'the command')}, not '{flag[:40]}'")
        value = next(rest, "--")
        if flag in flags:
            raise InputError(f"{flag} appears twice; keep one controller per line")
        if value.startswith("--"):
            raise InputError(f"{flag} has no value")
        if flag not in _RUNNER_OPTIONS:
            flags[flag] = value
    return flags


@lru_cache(16)
def _own_flag(library: Library) -> re.Pattern[str]:
    of_states, of_transitions = (
        "".join(f"|{p.name}" for module in modules.values() if module.id is not None for p in module.parameters)
        for modules in (library.behaviours, library.conditions)
    )
    return re.compile(rf"--(nstates|(s|n{of_states})\d+|(n|c{of_transitions})\d+x\d+)")


def _library_of(flags: dict[str, str]) -> Library:
    """The first that has all these flags and ids, or else the one that lacks the fewest."""
    misfits = {}
    for library in map(load_library, STRING_LIBRARIES):
        misfits[library] = _count_misfits(flags, library)
        if not misfits[library]:
            break
    library = min(misfits, key=misfits.__getitem__)
    for flag, value in flags.items() if library.name == "gianduja" and not misfits[library] else ():
        if flag.startswith("--brd") and value == "1":
            raise InputError(
                f"{flag} 1 is how Gianduja's controllers of 2017 send a message, and their modules and robot differ "
                "from today's, which listen for 85. To run it with today's all the same, give --library gianduja"
            )
    return library


def _count_misfits(flags: dict[str, str], library: Library) -> int:
    own = _own_flag(library)
    ids = {
        letter: {m.id for m in modules.values()}
        for letter, modules in (("s", library.behaviours), ("c", library.conditions))
    }
    named = [(match[1], value) for flag, value in flags.items() if (match := _MODULE_FLAG.fullmatch(flag))]
    unknown = [value for letter, value in named if value.isdecimal() and float(value) not in ids[letter]]
    return len(unknown) + sum(not own.fullmatch(flag) for flag in flags)


def _refuse_other_flavours(flags: dict[str, str], library: Library) -> None:
    own = _own_flag(library)
    foreign = [flag for flag in flags if not own.fullmatch(flag)]
    if "--nroot" in foreign:
        raise InputError("--nroot starts a behaviour tree; Swarmsmith runs finite-state machines")
    if foreign:
        raise InputError(
            f"unknown flag {', '.join(foreign[:6])}: misspelt, or from a flavour of AutoMoDe whose modules or "
            f"robots the library {library.name} does not have; ignoring it would give a wrong score"
        )


class _FlagReader:
    def __init__(self, flags: dict[str, str], library: Library) -> None:
        self._flags, self._library = flags, library
        self._unread = dict.fromkeys(flags)

    def state(self, i: int, states: int) -> State:
        module = self._module(f"--s{i}", "behaviour", self._library.behaviours.values())
        parameters = self._parameters(module, f"{i}")
        count = self.whole(f"--n{i}", 0, MAX_TRANSITIONS) if f"--n{i}" in self._flags else 0
        if count and states == 1:
            raise InputError(f"--n{i} must be 0, because a single state has nowhere to go")
        return State(module.name, parameters, [self._transition(i, j, states) for j in range(count)], self._library)

    def whole(self, flag: str, lowest: int, highest: int, why: str = "") -> int:
        value = self._number(flag)
        if not (lowest <= value <= highest and value.is_integer()):
            raise InputError(f"{flag} must be a whole number from {lowest} to {highest}, not {self._flags[flag]}{why}")
        return int(value)

    def refuse_leftovers(self) -> None:
        for flag in self._unread:
            # A parameter that its module does not take means nothing in the reference stack either.
            if spare := _PARAMETER_FLAG.fullmatch(flag):
                owner = f"--s{spare[1]}" if spare[1] else f"--c{spare[2]}"
                if owner in self._flags:
                    continue
            raise InputError(f"{flag} belongs to no state or transition; check --nstates and the --nI counts")

    def _transition(self, i: int, j: int, states: int) -> Transition:
        among_others = self.whole(f"--n{i}x{j}", 0, states - 2, ", for targets are counted among the other states")
        module = self._module(f"--c{i}x{j}", "condition", self._library.conditions.values())
        target = among_others + (among_others >= i)
        return Transition(target, module.name, self._parameters(module, f"{i}x{j}"), self._library)

    def _module(self, flag: str, kind: str, modules: Iterable[Module]) -> Module:
        number, by_id = self._number(flag), {float(module.id): module for module in modules if module.id is not None}
        if number not in by_id:
            raise InputError(
                f"{flag} {self._flags[flag]} is no {kind} of {self._library.name}, whose ids are "
                f"{', '.join(f'{id:g}' for id in by_id) or 'not given'}; others belong to other flavours of AutoMoDe"
            )
        return by_id[number]

    def _parameters(self, module: Module, suffix: str) -> tuple[float, ...]:
        flags = {f"--{parameter.name}{suffix}": parameter for parameter in module.parameters}
        return tuple(parameter.checked(self._number(flag), flag) for flag, parameter in flags.items())

    def _number(self, flag: str) -> float:
        if flag not in self._flags:
            raise InputError(f"{flag} is missing")
        self._unread.pop(flag, None)
        text = self._flags[flag]
        if not NUMBER.fullmatch(text):
            hint = "; write decimals with a point, and separate flags with spaces" if "," in text else ""
            raise InputError(f"{flag} must be a number, not '{text[:40]}'{hint}")
        return float(text)
