import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from recipelint.checks.spack import rule
from recipelint.checks.spack._arguments import is_argument
from recipelint.checks.spack._faults import Fault, renaming, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import AnyEvent, Call, Concatenation, Listing
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.text import END, Text, show

_WORD = re.compile(r"[A-Za-z0-9][\w./+-]{0,40}")
#: The end of a literal that the next one is meant to go on from.
_OPEN_END = re.compile(r"[\s=,;:/(|]$|\\[nt]$|^$")
_LAST_FLAG = re.compile(rf"(?:^|[\s=])(-[A-Za-z]\S*[\w{END}])\Z")
_NEXT_FLAG = re.compile(r"-(?!linux|freebsd)(?:[DILO]|W[a-z]|[fl][a-z\d]{2}|-\w)\S*")


@rule("missing-comma", Severity.ERROR, supersedes=["malformed-flag"])
def missing_comma(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Python joins adjacent literals, so two members of a list become one."""
    return reported(recipe, _joined_literals(recipe), _joined_flags(recipe))


def _joined_literals(recipe: SpackRecipe) -> Iterator[Fault]:
    for event, elements in _with_commas(recipe):
        for node in elements:
            # A template may be what was joined.
            if type(node) is ast.Call and type(node.func) is ast.Attribute:
                node = node.func.value
            elif type(node) is ast.BinOp:
                node = node.left
            pieces = recipe.source.pieces(node)
            if pieces and (pair := _meant_apart(pieces, has_siblings=len(elements) > 1)):
                message = f'no comma between "{pair[0]}" and "{pair[1]}", so they are one string'
                yield Fault(event, message, "Add the comma", node=node)


def _with_commas(recipe: SpackRecipe) -> Iterator[tuple[AnyEvent, Sequence[ast.expr]]]:
    for listing in recipe.events(Listing):
        yield listing, listing.node.elts
    for call in recipe.events(Call):
        # A method with one argument, such as append(), could not take two.
        node = call.node
        if (len(node.args) > 1 or type(node.func) is ast.Name) and call.site.function:
            yield call, node.args


def _meant_apart(pieces: Sequence[str], has_siblings: bool) -> tuple[str, str] | None:
    are_words = has_siblings and all(map(_WORD.fullmatch, pieces))
    for left, right in pairwise(pieces):
        are_flags = is_argument(Text(left)) and is_argument(Text(right))
        if (are_flags and not _OPEN_END.search(left)) or (are_words and left[-1].isalnum()):
            return left, right
    return None


def _joined_flags(recipe: SpackRecipe) -> Iterator[Fault]:
    """Two strings of compiler flags that are put together with no blank."""
    for added in recipe.events(Concatenation):
        start = _NEXT_FLAG.match(added.right.marked)
        if start and (end := _LAST_FLAG.search(added.left.marked[-200:])):
            mend = renaming(added, f'"{start[0]}', f'" {start[0]}')
            message = f"no blank between {show(end[1])} and {show(start[0])}, so they are one flag"
            yield Fault(added, message, "Start the second string with a blank", mend=mend)
