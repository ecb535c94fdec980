"""What a Meson project requires, as far as its options decide that."""

from recipelint.model.places import Gap
from recipelint.model.wants import Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.budget import ExhaustedError
from recipelint.readers.source.wants.meson.flow import TOP, Flow


def read(tree: Tree) -> Wants | None:
    if TOP not in tree.texts:
        return None
    found = Wants()
    try:
        Flow(tree, found).start()
    except ExhaustedError as error:
        found.gap = Gap(str(error), tree.place(TOP))
    return found
