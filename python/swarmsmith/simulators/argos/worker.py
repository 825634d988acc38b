"""A worker process: it loads an ARGoS experiment once, and forks a fresh copy for every run.

ARGoS remembers contacts and impulses across a reset, so the loaded simulator is never stepped. This
file runs as a script, without site-packages: worker.py EXTENSION [EXPERIMENT SOCKET]
"""

import json
import os
import signal
import struct
import sys
import traceback
import zlib
from importlib.machinery import ExtensionFileLoader
from importlib.util import module_from_spec, spec_from_loader
from multiprocessing.connection import Connection, wait
from types import ModuleType


def load_extension(path: str) -> ModuleType:
    # ARGoS's plugins must share one copy of each factory.
    sys.setdlopenflags(os.RTLD_GLOBAL | os.RTLD_LAZY)
    loader = ExtensionFileLoader("_argos", path)
    spec = spec_from_loader("_argos", loader)
    assert spec
    module = module_from_spec(spec)
    loader.exec_module(module)
    return module


def build_of(argos: ModuleType) -> str:
    """With a checksum of the libraries, for the e-puck plugin has no version, nor has an ARGoS built without git."""
    version: str = argos.argos_version().strip(" .-")
    if sys.platform != "linux":
        return version or "without a version"
    with open("/proc/self/maps", "rb") as maps:  # noqa: PTH123 (pathlib would make every worker larger)
        libraries = {line.split(maxsplit=5)[-1].rstrip(b"\n") for line in maps if b"/libargos3" in line}
    checksum = 0
    for library in sorted(libraries, key=os.path.basename):
        with open(library, "rb") as file:  # noqa: PTH123
            checksum = zlib.crc32(file.read(), checksum)
    return f"{version} build {checksum:08x}".strip()


def simulate(argos: ModuleType, bundle: str, seed: int, traced: bool) -> bytes:
    """The score as a double, followed by the samples if they are wanted."""
    argos.start(bundle, seed)
    frames = [argos.samples()] if traced else []
    while argos.step():
        if traced:
            frames.append(argos.samples())
    return b"".join([struct.pack("d", argos.score()), *frames])


def serve(argos: ModuleType, connection: Connection) -> None:
    """Answer requests until one fails or the parent goes, which closes standard input."""
    while request := connection.recv_bytes():
        child_gone, held_by_child = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                connection.send_bytes(simulate(argos, *json.loads(request)))
                os._exit(0)
            finally:
                traceback.print_exc(limit=0)
                os._exit(1)
        os.close(held_by_child)
        if child_gone not in wait([child_gone, sys.stdin.fileno()]):
            os.kill(child, signal.SIGKILL)
        os.close(child_gone)
        if code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            print(signal.strsignal(-code) if code < 0 else "", file=sys.stderr)
            return


def main(extension: str, experiment: str | None = None, socket: str = "") -> None:
    try:
        argos = load_extension(extension)
        if experiment is None:
            print(build_of(argos), flush=True)
        else:
            argos.load(experiment)
            serve(argos, Connection(int(socket)))
        os._exit(0)  # ARGoS's destructors unload libraries that are still in use
    finally:
        traceback.print_exc(limit=0)
        os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
