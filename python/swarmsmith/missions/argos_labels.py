"""The loop functions that scenario files name, and the built-in missions that stand for them.

A label does not fix a mission, for its geometry is compiled into the loop function, and forks have changed it.
"""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from swarmsmith.errors import InputError


class Published(NamedTuple):
    mission: str
    variant: str  # what sets it apart from others with its label, or else where it comes from


_MASTER, _MOCA = "as on the master branch of experiments-loop-functions", "as on the branch moca"
_GIANDUJA = "as it has been since May 2018"
TUTORIAL, STARTING_ANYWHERE = "example_aggregation_loop_functions", "shelter_constrained_access_loop_functions"

LABELS = {
    "chocolate_aac_loop_functions": Published("aac", "with discs of radius 0.3 at (0, ±0.6)"),
    "chocolate_sca_loop_functions": Published("shelter", _MASTER),
    "chocolate_lcn_loop_functions": Published("lcn", _MASTER),
    "chocolate_cfa_loop_functions": Published("cfa", "as evidently intended; the published one gives about 250 to all"),
    "chocolate_spc_loop_functions": Published("spc", _MASTER),
    "foraging_loop_functions": Published("foraging", "with sources of radius 0.15"),
    "aggregation_loop_functions": Published("aggregation", "with discs at (±0.55, 0); some branches have ±0.5"),
    TUTORIAL: Published("aggregation", "but with a single disc at the centre, as in AutoMoDe's tutorial"),
    "aggregation_xor2": Published("xor-aggregation", _MASTER),
    "aggregation_single": Published("homing", "with its disc at (0, -0.7)"),
    "sca_around_loop_functions": Published("shelter-2021", _MASTER),
    STARTING_ANYWHERE: Published("shelter-2021", "but starting anywhere, with a shelter of 0.5 by 0.3"),
    "directional_gate": Published("gate", _MASTER),
    "gianduja_aggregation_loop_functions": Published("gianduja-aggregation", _GIANDUJA),
    "gianduja_decision_loop_functions": Published("gianduja-decision", _GIANDUJA),
    "gianduja_stop_loop_functions": Published("gianduja-stop", _GIANDUJA),
    "tutti_st_loop_function": Published("tuttifrutti-stop", _MOCA),
    "tutti_ag_loop_function": Published("tuttifrutti-aggregation", _MOCA),
    "tutti_fr_loop_function": Published("tuttifrutti-foraging", _MOCA),
}

# A label, what the library's path and the parameters' names then show, and the variant that this points to.
_OTHER_VARIANTS = [
    (
        "gianduja_.*",
        r"/loop-functions/+libgianduja",
        "Gianduja's of 2017 or early 2018, with other floors and thresholds",
    ),
    (
        "foraging_loop_functions",
        r"/devel/lib/.* output_in_file",
        "Results-Transferability's, with sources of radius 0.25",
    ),
    ("aggregation_single", r"/complexity/|libaggregation_single| output_file", "the one with its disc at the centre"),
    ("aggregation_loop_functions", r"/loop-functions/sugar/", "the branch sugar's, with a black and a white disc"),
    ("aggregation_loop_functions", r"/loop.functions/other/", "ARGoS3-NEAT's, which has another floor"),
    (".*", r"/Swarm[AB]C/", "the rewrite in the folder SwarmAC or SwarmBC"),
]
NAME_IT = "name a built-in mission or a mission file after a colon, as in FILE.argos:MISSION"


def published(loops: Element) -> Published:
    """Raises InputError if the label is unknown, or if the file points to another variant."""
    if (label := loops.get("label", "")) not in LABELS:
        raise InputError(
            f'<loop_functions label="{label}"> is no built-in mission. If you have its like, {NAME_IT}; '
            "or run this file through your own binary with --command"
        )
    clues = " ".join([loops.get("library", ""), *(key for params in loops.findall("params") for key in params.attrib)])
    for labels, clue, variant in _OTHER_VARIANTS:
        if re.fullmatch(labels, label) and re.search(clue, clues):
            raise other_variant(label, variant)
    return LABELS[label]


def other_variant(label: str, variant: str) -> InputError:
    own = LABELS[label]
    return InputError(
        f"its {label} seems to be {variant}. The built-in {own.mission} is {own.variant}. "
        f"Write the right one, starting from `swarmsmith mission {own.mission}`, and {NAME_IT}"
    )
