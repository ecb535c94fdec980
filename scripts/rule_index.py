"""Write docs/rules.md from the rules' own pages: `python -m scripts.rule_index`."""

from pathlib import Path

from recipelint.checks import (
    comments,
    conda,
    contents,
    environments,
    flags,
    link,
    logs,
    projects,
    releases,
    requirements,
    source,
    spack,
    unparsed,
)
from recipelint.knowledge import Knowledge
from recipelint.knowledge.pages import read_page

INDEX = Path(__file__).resolve().parent.parent / "docs" / "rules.md"
#: The groups of checks. A rule that is in several is listed under the first.
SECTIONS = {
    flags.CHECKS: "Flags, in conda and Spack recipes",
    conda.CHECKS: "conda recipes and their scripts",
    unparsed.CHECKS: "Recipes that do not parse",
    requirements.CHECKS: "What a conda build uses, against its requirements",
    spack.CHECKS: "Spack recipes",
    environments.CHECKS: "Spack environments",
    projects.CHECKS: "What is known of a project's versions",
    link.CHECKS: "Built files (`--built`, or a package as the input)",
    contents.CHECKS: "What must not be in a package",
    releases.CHECKS: "Against the last release (`--previous`)",
    logs.CHECKS: "Build logs (`--log`)",
    source.CHECKS: "Upstream source (`--source`)",
    comments.CHECKS: "Suppression comments",
}
OPENING = """\
# Rules

`recipelint explain RULE` prints a rule's page. [Configuration](configuration.md) says how to switch
one off. This index is made from the pages by `python -m scripts.rule_index`.

| Level | Means | By default |
|---|---|---|
| error | the build fails, or the package will not load or is not as asked | fails the run |
| warning | very likely a mistake, or one that does no harm today | is shown |
| note | worth a look, often deliberate | is counted, and listed by `--show-notes` |
| undecided | something that could not be read blocked a check | is shown, and fails `--strict` |

The level below is the rule's usual one. Its page says when a finding is graver or milder.
"""


def index() -> str:
    left = dict(Knowledge().pages)
    groups = {title: set(group.ids) for group, title in SECTIONS.items()}
    lines = [OPENING]
    for title, names in (groups | {"Any input": set(left)}).items():
        if pages := [read_page(left.pop(name)) for name in sorted(names) if name in left]:
            lines += [f"## {title}\n", "| Rule | Level | Finds |", "|---|---|---|"]
            for page in pages:
                summary = page.summary.replace("|", "\\|")
                lines.append(f"| [{page.id}](../rules/{page.id}.md) | {page.level} | {summary} |")
            lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    INDEX.write_text(index(), encoding="utf-8")
