from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import renaming
from recipelint.knowledge import Knowledge
from recipelint.model.events import AttributeRead
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind


def _is_of_the_package(read: AttributeRead, recipe: SpackRecipe) -> bool:
    """Whether it is asked of `self`, and no class in view gives it a value."""
    cls = read.owner.cls
    if not (cls and cls.complete) or cls.has(read.name) or recipe.cls.has(read.name):
        return False
    sources = (each.source for each in cls.lineage if each.source)
    is_assigned = any(source.assigns_attribute(read.name) for source in sources)
    return not (is_assigned or recipe.source.mentions("setattr") or cls.has("__getattr__"))


@rule("variant-as-attribute", Severity.ERROR, supersedes=["undefined-name", "unused-variant"])
def variant_as_attribute(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for read in recipe.events(AttributeRead):
        name = read.name
        if name not in recipe.variants or read.site.is_caught:
            continue
        if read.owner.name and read.owner.kind is not Kind.INSTANCE:
            continue
        if read.owner.kind is Kind.VARIANTS and not hasattr(dict, name):
            meant = f'["{name}"]'
        elif read.owner.kind is Kind.SPEC and name not in knowledge.spack_api.shared_attributes:
            meant = f'.variants["{name}"].value'
        elif _is_of_the_package(read, recipe) and name not in knowledge.spack_api.inherited:
            meant = f'.spec.variants["{name}"].value'
        else:
            continue
        # A package may put what it likes on its own spec, for others to read.
        if not recipe.source.assigns_attribute(name):
            written = recipe.source.label(read.node.value) + meant
            message = f"{name} is a variant and no attribute, so {read.code} raises"
            declared = Related("the variant", recipe.variants[name].at)
            yield Finding(
                message,
                read.at,
                f"Write {written}",
                (declared,),
                mend=renaming(read, f".{name}", meant),
            )
