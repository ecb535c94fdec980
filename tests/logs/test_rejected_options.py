"""Options that configure or Meson did not know, and variables that CMake never read."""

from tests.logs.toys import cases, conda, one, told

IGNORED = "configure: WARNING: unrecognized options: "
REFUSED = "configure: error: unrecognized options: "
UNUSED = "CMake Warning:\n  Manually-specified variables were not used by the project:\n\n    "


@cases(
    ("log", "severity", "message"),
    {
        "ignored": (IGNORED + "--without-x", "warning", "--without-x, and ignores it"),
        "refused": (REFUSED + "--with-x", "error", "--with-x, and stops"),
        "customary, and refused": (REFUSED + "--disable-static", "error", "-static, and stops"),
        "Meson": ('meson.build:1:0: ERROR: Unknown options: "x"', "error", "-Dx, and stops"),
    },
)
def test_unknown_option(tmp_path, log, severity, message):
    finding = one(tmp_path, log)
    assert (finding.rule, finding.severity) == ("unknown-option", severity)
    assert finding.message.endswith(message)


@cases(
    ("log", "script", "expected"),
    {
        "passed": (UNUSED + "X", "cmake -DY=1 \\\n -DX=1", [("warning", "-DX=1")]),
        "customary and passed": (
            UNUSED + "BUILD_TESTING",
            "cmake \\\n -DBUILD_TESTING=OFF",
            [("note", "-DBUILD_TESTING=OFF")],
        ),
        "the builder's": (UNUSED + "X", "cmake -DY=1", []),
        "perhaps in what was not read": (
            UNUSED + "X",
            "cmake -DY=1 \\\n $(cat flags)",
            [("warning", "$(cat flags)")],
        ),
        "customary, beside what was not read": (UNUSED + "CMAKE_AR", "cmake $(cat flags)", []),
        "one of two calls was not read": (
            UNUSED + "X",
            "cmake -DY=1\ncmake -DZ_$(name)=1",
            [("warning", "X")],
        ),
        "the recipe runs no CMake itself": (UNUSED + "X", "./configure", [("warning", "X")]),
        "refused, whoever passed it": (
            REFUSED + "--with-x",
            "./configure",
            [("error", REFUSED + "--with-x")],
        ),
        "refused, and perhaps in what was not read": (
            REFUSED + "--disable-static",
            "./configure \\\n $(cat flags)",
            [("error", "$(cat flags)")],
        ),
    },
)
def test_who_passed_a_rejected_option(tmp_path, log, script, expected):
    assert [(each.severity, each.on) for each in told(tmp_path, log, conda(script))] == expected


@cases(
    ("kind", "hint"),
    {
        "a declared option": ("BOOL", "; did you mean -DWITH_WAVE?"),
        "another that was only passed": ("UNINITIALIZED", ""),
    },
)
def test_unused_option_suggests_from_the_cache(tmp_path, kind, hint):
    log = f"{UNUSED}WITH_WAEV\n\n# This is the CMakeCache file.\nWITH_WAVE:{kind}=OFF"
    assert one(tmp_path, log).message == f"CMake never read -DWITH_WAEV{hint}"
