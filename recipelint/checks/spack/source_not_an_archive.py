from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.knowledge import Knowledge
from recipelint.model.directives import DirectiveKind
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("source-not-an-archive", Severity.ERROR)
def source_not_an_archive(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A download's name may mislead, and then `extension=` says what it is."""
    no_archives = knowledge.spack_conventions.no_archives
    for kind in (DirectiveKind.VERSION, DirectiveKind.RESOURCE):
        for each in recipe.directives.of(kind):
            url = each.keyword("url")
            if not isinstance(url, str) or "?" in url or not no_archives.fullmatch(url):
                continue
            if not (each.gives("expand") or each.gives("extension")):
                name = url.rpartition("/")[2]
                yield Finding(f"Spack cannot unpack {name}", each.at, "Add expand=False")
