"""What a variant's value is compared with."""

import ast

from recipelint.model.events import Comparison
from recipelint.model.values import Kind


def listed_values_tested(comparison: Comparison) -> list[object]:
    """The constants that are written against a variant whose values are known."""
    left, operand = comparison.left, comparison.right_node
    if left.kind is not Kind.EITHER or not left.name:
        return []
    is_listed = isinstance(operand, ast.Tuple | ast.List | ast.Set)
    if is_listed != (comparison.name == "in"):
        return []
    written = getattr(operand, "elts", [operand])
    return [each.value for each in written if isinstance(each, ast.Constant)]
