"""A folder that plain `argos3 -c` runs."""

from importlib.resources import files
from pathlib import Path

from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError
from swarmsmith.exports.contents import CONTROLLER_SOURCES, Contents, from_template, sources
from swarmsmith.missions import Mission
from swarmsmith.simulators.argos.experiment import add_element, experiment_tree, xml_text
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.scene import scene_text

PLUGIN = "libswarmsmith_argos.so"


def argos_files(controller: Controller, mission: Mission, noise: str, seed: int, folder: Path) -> Contents:
    if mission.scorer:
        raise InputError("ARGoS alone cannot call an objective in Python; export the mission without it")
    model = mission.noise_models[mission.noise_name(noise)]
    root = experiment_tree(mission, model, scene_text(mission, model))
    next(root.iter("experiment")).set("random_seed", str(seed))
    (params := next(root.iter("params"))).set("fsm-config", str(controller))
    add_element(params, "compiled").text = controller.bundle()
    # ARGoS would look for a relative path in the working directory.
    next(root.iter("swarmsmith_controller")).set("library", str(folder.resolve() / PLUGIN))
    contents: Contents = {"experiment.argos": xml_text(root)}
    add_element(add_element(root, "visualization"), "qt-opengl")
    contents["viewer.argos"] = xml_text(root)
    contents["README.md"] = from_template(
        "argos.md", outcome="prints the score" if mission.objective else "runs one episode"
    )
    code = sources(*CONTROLLER_SOURCES, "controllers/argos/*", "argos_loops/*", "cpp/mission/*", "cmake/*")
    contents["CMakeLists.txt"] = from_template("argos.cmake", compiled=" ".join(n for n in code if n.endswith(".cpp")))
    plugin = files("swarmsmith").joinpath(PLUGIN)
    if find_installation().usable and plugin.is_file():
        contents[PLUGIN] = plugin.read_bytes()
    return contents | code
