"""What the build makes of the installed ARGoS, whose files are linked into prefixes of several shapes."""

import os
import shutil
import subprocess
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="needs cmake")

# The project's own CMakeLists.txt is configured. These stand in for pybind11, which only pip's build has.
BINDINGS = "function(pybind11_add_module name)\n  add_library(${name} MODULE ${ARGN})\nendfunction()\n"


def is_plugin(name: str) -> bool:
    return "e-puck" in name or "epuck" in name


def is_core(name: str) -> bool:
    return not is_plugin(name)


def prefix_with(folder: str, wanted: Callable[[str], bool] = bool) -> str:
    """A prefix with links to those of the installed files that are wanted."""
    _, core, plugin = files("swarmsmith").joinpath("argos_status.txt").read_text().split("\n")[:3]
    for prefix, is_its in ((Path(core), is_core), (Path(plugin), is_plugin)):
        for path in [*prefix.glob("lib*/argos3/*"), *prefix.glob("include/argos3/**/*")]:
            name = str(path.relative_to(prefix))
            if path.is_file() and is_its(name) and wanted(name):
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).symlink_to(path)
    return str(Path(folder).resolve())


def rewrite(path: Path, change: Callable[[bytes], bytes]) -> None:
    """The link becomes a changed copy, and the installed file stays as it is."""
    content = path.read_bytes()
    path.unlink()
    path.write_bytes(change(content))


def configure(*options: str, **variables: str) -> subprocess.CompletedProcess[str]:
    """Only the prefixes that a test names are searched."""
    Path("pybind11Config.cmake").write_text(BINDINGS)
    tools = [f"-DCMAKE_MAKE_PROGRAM={shutil.which('make')}", f"-Dpybind11_DIR={Path.cwd()}", "-GUnix Makefiles"]
    Path("hide.cmake").write_text(
        'set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH ${SEARCH_PATH})\nset(CMAKE_SYSTEM_PREFIX_PATH "${SYSTEM}")\n'
    )
    hidden = [f"-DCMAKE_PROJECT_INCLUDE={Path('hide.cmake').resolve()}", "-DSEARCH_PATH=OFF"]
    environment = {k: v for k, v in os.environ.items() if k not in ("ARGOS_ROOT", "CMAKE_PREFIX_PATH", "LUA_DIR")}
    command = ["cmake", "-S", str(ROOT), "-B", "build", *tools, *hidden, *options]
    return subprocess.run(command, env=environment | variables, capture_output=True, text=True, check=False)


def detected(*options: str, **variables: str) -> list[str]:
    """The status, the prefix and the detail that `doctor` will read."""
    done = configure(*options, **variables)
    assert done.returncode == 0, done.stderr
    return Path("build/argos_status.txt").read_text().splitlines()


def test_without_argos_the_build_goes_on_unless_it_is_required() -> None:
    assert detected() == detected("-DSWARMSMITH_ARGOS=auto") == detected("-DSWARMSMITH_ARGOS=") == ["absent", "", ""]
    assert detected("-DSWARMSMITH_ARGOS=OFF")[0] == "disabled"
    for setting, message in (("ON", "SWARMSMITH_ARGOS is ON"), ("OF", "must be AUTO, ON or OFF")):
        done = configure(f"-DSWARMSMITH_ARGOS={setting}")
        assert done.returncode and message in done.stderr


@pytest.mark.argos
def test_argos_root_comes_before_any_other_argos_and_a_wrong_one_is_not_passed_over() -> None:
    meant, other = prefix_with("the one meant"), prefix_with("other")
    assert detected(ARGOS_ROOT=meant, CMAKE_PREFIX_PATH=other) == ["found", meant, meant]
    assert detected(ARGOS_ROOT=f"{meant}s", CMAKE_PREFIX_PATH=other) == ["empty-root", "", f"{meant}s"]


@pytest.mark.argos
@pytest.mark.parametrize("core_by", ["ARGOS_ROOT", "CMAKE_PREFIX_PATH", "PATH", "system"])
def test_the_plugin_may_have_a_prefix_of_its_own(core_by: str) -> None:
    core, plugin = prefix_with("core", is_core), prefix_with("plugin", is_plugin)
    variables, options = {"ARGOS_ROOT": plugin}, []
    if core_by == "system":
        options = [f"-DSYSTEM={core}"]
    elif core_by == "PATH":
        installed = files("swarmsmith").joinpath("argos_status.txt").read_text().split("\n")[1]
        Path("core/bin").mkdir()
        shutil.copy(Path(installed, "bin/argos3"), "core/bin")
        variables["PATH"], options = f"{core}/bin:{os.environ['PATH']}", ["-DSEARCH_PATH=ON"]
    else:
        variables[core_by] = f"{plugin}:{core}"
    assert detected(*options, **variables) == ["found", core, plugin]


@pytest.mark.argos
def test_another_e_puck_is_refused_and_the_plugin_is_not_borrowed_from_another_argos() -> None:
    """ARGoS's own e-puck has the plugin's file names, but lacks its ground sensor."""
    own, plugin, whole = prefix_with("own"), prefix_with("plugin", is_plugin), prefix_with("whole")
    (library,) = Path(own).glob("lib*/argos3/*epuck.*")
    rewrite(library, lambda content: content.replace(b"CEPuckGround", b"CEPuckAbsent"))
    assert detected(ARGOS_ROOT=own, CMAKE_PREFIX_PATH=whole) == ["wrong-epuck", own, ""]
    assert detected(ARGOS_ROOT=own, CMAKE_PREFIX_PATH=plugin) == ["found", own, plugin]


@pytest.mark.argos
@pytest.mark.parametrize(
    ("missing", "status"),
    [("core/config.h", "incomplete"), ("simulator_dynamics2d", "incomplete"), ("rab_medium.h", "no-compile")],
)
def test_an_argos_with_a_file_missing_is_left_out_and_the_file_is_named(missing: str, status: str) -> None:
    found, _, detail = detected(ARGOS_ROOT=prefix_with("partial", lambda name: missing not in name))
    assert found == status and missing in detail


def prefix_with_lua() -> str:
    """This line of config.h is what makes ARGoS's headers include Lua's."""
    prefix = prefix_with("with lua")
    rewrite(Path(prefix, "include/argos3/core/config.h"), lambda content: content + b"\n#define ARGOS_WITH_LUA\n")
    return prefix


@pytest.mark.argos
def test_an_argos_with_lua_is_left_out_where_luas_headers_are_missing() -> None:
    assert detected(ARGOS_ROOT=prefix_with_lua())[0] == "no-lua"


@pytest.mark.argos
def test_an_argos_with_lua_is_used_where_luas_headers_are_found() -> None:
    if not any(Path("/usr/include").glob("lua*/lua.h")):
        pytest.skip("Lua's headers are not installed")
    assert detected(ARGOS_ROOT=prefix_with_lua(), LUA_DIR="/usr")[0] == "found"
