"""What a CMake project requires, as far as its options decide that."""

from recipelint.model.conditions import ALWAYS
from recipelint.model.places import Gap
from recipelint.model.wants import Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.budget import ExhaustedError
from recipelint.readers.source.wants.cmake.flow import TOP, Flow
from recipelint.readers.source.wants.cmake.presets import read_presets


def read(tree: Tree) -> Wants | None:
    if TOP not in tree.texts:
        return None
    found = Wants(presets=read_presets(tree))
    try:
        Flow(tree, found).enter(".", ALWAYS)
    except ExhaustedError as error:
        found.gap = Gap(str(error), tree.place(TOP))
    return found
