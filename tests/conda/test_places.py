"""The text at each place is what a person would edit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.readers.conda.documents import Documents
from recipelint.readers.conda.trails import Locator
from tests.conda.feedstock import LINUX, feedstock, read

HEADS = {
    "meta.yaml": '{% set v = "1" %}\n{% set one = "-DA=1" %}\n{% set two = "-DA=1 -DB=2" %}\n',
    "recipe.yaml": "context: {v: '1', one: -DA=1, two: -DA=1 -DB=2}\n\n\n",
}


def written(recipe, at):
    line = recipe.sources[at.path].split("\n")[at.line - 1]
    return line[at.column - 1 : at.column - 1 + at.width]


def recipe_with(folder, name, body):
    """`<<x>>` is a template's tag in either format."""
    body = body.replace("<<", "{{" if name == "meta.yaml" else "${{").replace(">>", "}}")
    text = f"{HEADS[name]}package: {{name: beam, version: '1'}}\n{body}\n"
    return read(feedstock(folder, files={f"recipe/{name}": text.encode()}, variants=LINUX))


def spans(recipe, places):
    texts = (written(recipe, at).replace("${{", "{{") for at in places)
    return [text.replace("{{", "<<").replace("}}", ">>") for text in texts]


#: A script, and for each flag its line within the script and what is written there.
SCRIPTS = {
    "cmake -DA=1 -DA=1": [(0, "-DA=1"), (0, "-DA=1")],
    "cmake -DA=<< v >>   -DB=<< v >>.0 -DC=3": [
        (0, "-DA=<< v >>"),
        (0, "-DB=<< v >>.0"),
        (0, "-DC=3"),
    ],
    "cmake << one >> -DB=2": [(0, "<< one >>"), (0, "-DB=2")],
    "cmake << two >> -DC=3": [(0, ""), (0, ""), (0, "-DC=3")],
    "cmake << '-DA=0' if osx else '-DA=1' >>": [(0, "-DA=1")],
    "cmake << '-DA=1 -DB=2' if linux >>": [(0, "-DA=1"), (0, "-DB=2")],
    "cmake {% if osx %}-DA=1{% else %}-DA=1 -DB=2{% endif %}": [(0, "-DA=1"), (0, "-DB=2")],
    "cmake {% for x in 'ab' %}-D<< x >>=1 {% endfor %}": [(0, "-D<< x >>=1")] * 2,
    "|\n    cmake \\\n      -DA=1\n\n    cmake -DB=<< v >>": [(2, "-DA=1"), (4, "-DB=<< v >>")],
    ">-  # -DA=1\n    cmake\n    -DA=1\n    -DB=2": [(2, "-DA=1"), (3, "-DB=2")],
    "cmake\n    -DA=1\n      -DB=2": [(1, "-DA=1"), (2, "-DB=2")],
    r'"echo \"\u00e9\"\ncmake -DA=\"1\" -DB=2"': [(0, r"-DA=\"1\""), (0, "-DB=2")],
    "'cmake -DA=''1'' -DB=2'": [(0, "-DA=''1''"), (0, "-DB=2")],
    "[echo \u00e9, 'cmake -DA=1', cmake -DB=2]  # x": [(0, "-DA=1"), (0, "-DB=2")],
    "\n    - A=-DA=1\n    - cmake $A -DB=2": [(1, "-DA=1"), (2, "-DB=2")],
}


@pytest.mark.parametrize("name", HEADS)
@pytest.mark.parametrize("script", SCRIPTS)
def test_the_flags_of_an_inline_script(tmp_path, name, script):
    recipe = recipe_with(tmp_path, name, f"build:\n  script: {script}")
    places = [flag.at for flag in recipe.builds[0].flags]
    rows = [at.line - 6 for at in places]
    assert list(zip(rows, spans(recipe, places), strict=True)) == SCRIPTS[script]
    assert len(set(places)) == len(places) or "{% for" in script


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("meta.yaml", "  script_env:\n    - A=-DA=<< v >> -DB=2  # [linux]\n  script: cmake $A"),
        ("meta.yaml", "  script:\n    - cmake  # [osx]\n    - cmake -DA=<< v >> -DB=2 # [unix]"),
        ("meta.yaml", "  script: cmake {#- -DB=2 #} -DA=<< v >>  {%- if 1 %} -DB=2{% endif %}"),
        ("recipe.yaml", "  script:\n    env: {A: '-DA=<< v >> -DB=2'}\n    content: cmake $A"),
        ("recipe.yaml", "  script:\n    - if: unix\n      then: cmake -DA=<< v >> -DB=2"),
    ],
)
def test_through_selectors_and_variables(tmp_path, name, body):
    recipe = recipe_with(tmp_path, name, f"build:\n{body}")
    assert spans(recipe, (flag.at for flag in recipe.builds[0].flags)) == ["-DA=<< v >>", "-DB=2"]


@pytest.mark.parametrize("name", HEADS)
@pytest.mark.parametrize(
    ("entry", "at"),
    {
        "zlib": "zlib",
        "zlib >=<< v >>": "zlib",
        "channel::zlib 1.*": "zlib",
        "lib<< v >>-dev  << v >>": "lib<< v >>-dev",
        "<< mpi >>": "<< mpi >>",
        "<< compiler('cuda') >>": "<< compiler('cuda') >>",
        "<< pin_subpackage('libbeam', exact=True) >>": "libbeam",
    }.items(),
)
def test_a_requirement_and_its_name(tmp_path, name, entry, at):
    recipe = recipe_with(tmp_path, name, f"requirements:\n  host:\n    - {entry}  # zlib")
    (dependency,) = recipe.builds[0].dependencies
    assert spans(recipe, (dependency.at, dependency.entry)) == [at, entry]


words = st.lists(st.sampled_from(["a", "ab", "-b", "b=a", "\u00e9"]), min_size=1, max_size=3)


@given(
    st.lists(words.map(" ".join), min_size=1, max_size=4),
    st.sampled_from(["{}", "'{}'", '"{}"', "|\n  {}", ">-\n  {}", "&a {}", "!!str {}"]),
    st.sampled_from(["\n  ", "\n\n  ", "  \n   "]),
)
def test_every_word_of_every_yaml_style(lines, style, line_break):
    text = "key: " + style.format(line_break.join(lines))
    scalar, locator = Documents().read("f", text)["key"], Locator("f", text)
    offset, before = 0, (0, 0)
    for word in scalar.text.split():
        offset = scalar.text.index(word, offset) + len(word)
        _, line, column, width = locator.place(
            scalar.text, scalar.trail, offset - len(word), offset
        )
        assert (locator.line(line)[column - 1 :][:width], (line, column) > before) == (word, True)
        before = line, column
