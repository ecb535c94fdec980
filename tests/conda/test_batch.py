"""Batch files: the flags that cmd would pass, and the slips in them."""

import random

import pytest

from tests.conda.feedstock import SCRIPT_ONLY, feedstock, read
from tests.helpers import check, rules_of

WINDOWS = {"win": {"target_platform": "win-64", "cuda_compiler_version": "None", "mpi": "msmpi"}}
#: Scripts, each with the flags that reach cmake. tests/real holds these against a real cmd.
FOLLOWED = [
    ('set "A=-DX=1"\ncmake %A% .', "-DX=1"),
    ("set A=-DX=1\ncmake %a% ^\n  -DY=2 .", "-DX=1 -DY=2"),
    ('set ^"A=^\n  -DX=1 ^\n  -DY=2 ^\n ^"\ncmake %A% .', "-DX=1 -DY=2"),
    ('set "A=1" junk\ncmake -DX=%A% .', "-DX=1"),
    ("set A=1\nif 1==1 (\n  set A=2\n  cmake -DX=%A% .\n)", "-DX=1"),
    ("setlocal EnableDelayedExpansion\nset A=1\nif 1==1 (\nset A=2\ncmake -DX=!A! .\n)", "-DX=2"),
    ('if "%mpi%" == "msmpi" (set A=ON) else (set A=OFF)\ncmake -DX=%A% .', "-DX=ON"),
    ('if /i not "%mpi%" == "MSMPI" (set A=ON) else (set A=OFF)\ncmake -DX=%A% .', "-DX=OFF"),
    ("if 10 gtr 9 (set A=ON) else (set A=OFF)\ncmake -DX=%A% .", "-DX=ON"),
    ("set A=1\nset A=\nif defined A (set B=ON) else (set B=OFF)\ncmake -DX=%B% .", "-DX=OFF"),
    ("set A=abcdef\ncmake -DX=%A:~1,2% -DY=%A:cd=-% -DZ=%A:~-2% .", "-DX=bc -DY=ab-ef -DZ=ef"),
    ("set A=1\ngoto on\nset A=2\n:on\ncmake -DX=%A% .", "-DX=1"),
    ('call :run "7"\ngoto :eof\n:run\ncmake -DX=%~1 .', "-DX=7"),
    ("set A=1\nsetlocal\nset A=2\nendlocal\ncmake -DX=%A% .", "-DX=1"),
    ("setlocal\nset A=2\nendlocal & set B=%A%\ncmake -DX=%B% .", "-DX=2"),
    ('cmd /c "cmake -DX=1 . && cmake -DY=2 ."', "-DX=1 -DY=2"),
    ("call cmd /d /c cmake -DX=1 .", "-DX=1"),
    ('set A=1\ncmd /c "set A=2"\ncmd /c exit 1\ncmake -DX=%A% .', "-DX=1"),
    ("for %%v in (1 2) do cmake -DX=%%v .", "-DX=1 -DX=2"),
    ("rem cmake -DA=1 .\n:: cmake -DB=1 .\ncmake -DX=1 . && cmake -DY=1 .", "-DX=1 -DY=1"),
    ("cmake -DX=1 .\nif errorlevel 1 cmake -DY=1 .\nexit /b 0\ncmake -DZ=1 .", "-DX=1"),
]


def on_windows(folder, script, **files):
    more = {f"recipe/{name.replace('_', '.')}": text for name, text in files.items()}
    return feedstock(folder, "", {"recipe/bld.bat": script.encode(), **more}, WINDOWS)


def passed(folder):
    (build,) = (build for build in read(folder).builds if build.variant == "win")
    return " ".join(str(flag) for flag in build.flags if str(flag).startswith("-D"))


@pytest.mark.parametrize(("script", "flags"), FOLLOWED)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_flags_that_cmd_passes(tmp_path, script, flags, ending):
    assert passed(on_windows(tmp_path, script.replace("\n", ending))) == flags


def test_another_batch_file_and_a_shell_script_are_followed(tmp_path):
    script = 'call "%RECIPE_DIR%\\more.bat"\nbash "%RECIPE_DIR%\\last.sh"'
    on_windows(tmp_path, script, more_bat="set A=1", last_sh="cmake -DX=$A .")
    assert passed(tmp_path) == "-DX=1"


@pytest.mark.parametrize(
    "start",
    [
        "start /wait cmake",
        'start "a title" /d build /b /wait "cmake"',
        "%BUILD_PREFIX%\\python.exe %BUILD_PREFIX%\\Scripts\\meson setup",
        "%PYTHON% %PREFIX%\\Scripts\\meson-script.py setup",
        "python tools\\meson.py setup",
    ],
)
def test_a_program_that_another_starts_is_followed(tmp_path, start):
    assert passed(on_windows(tmp_path, f"{start} -DX=1 .")) == "-DX=1"


@pytest.mark.parametrize(
    ("script", "gaps"),
    [
        ('cmd /c "cmake -G "NMake Makefiles" ."', ["what cmd runs here is not known"]),
        ('cmd /c "if a"', ["what cmd runs here is not known"]),
        ("powershell -File build.ps1", ["what powershell runs here is not read"]),
        ('pwsh -c "cmake -S ."', ["what pwsh runs here is not read"]),
        ('powershell -Command "Get-Content a.cmake"', []),
        ("cmd /c\nstart /wait", []),
    ],
)
def test_what_may_hide_a_call_is_a_gap(tmp_path, script, gaps):
    (trace,) = (each for each in read(on_windows(tmp_path, script)).traces if each.is_batch)
    assert [gap.reason for gap in trace.gaps] == gaps


def found(folder, script):
    report = check(on_windows(folder, script), *SCRIPT_ONLY)
    return [f"{f['severity']} {f['rule']}" for f in report["findings"]]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("copy a $PREFIX", "error batch-syntax"),
        ("copy a %LIBRARY_BIN\\a", "error batch-syntax"),
        ("export A=1", "error batch-syntax"),
        ("GOBIN=x", "error batch-syntax"),
        ("set A =1", "error batch-syntax"),
        ("copy a \\\n  b", "error batch-syntax"),
        ("copy a ^ \n  b", "error batch-syntax"),
        ("if 1==1 (\n  nmake", "error batch-syntax"),
        ("set GOOS=windows && go build", "warning batch-syntax"),
        ("set A=1\nif 1==1 (\n  set A=2\n  nmake %A%\n)", "warning batch-syntax"),
        ("set A=1\nnmake !A!", "warning batch-syntax"),
        ("copy a %PREFIX%bin", "warning batch-syntax"),
        ("npm pack\ncopy a b", "warning batch-syntax"),
        ("# build it\nnmake", "note batch-syntax"),
        ("nmake install\ncopy a b", "warning status-lost"),
        ("nmake ^\n  install ^\nif errorlevel 1 exit 1", "warning broken-continuation"),
        ("nmake ^\nif %ERRORLEVEL% neq 0 exit 1", "warning broken-continuation"),
        ("nmake ^\n  REM A=1 ^\n  install", "warning broken-continuation"),
        ("nmake ^\n  :: A=1 ^\n  install", "warning broken-continuation"),
        ("nmake ^\n  # A=1 ^\n  install", "warning broken-continuation"),
        ("cmake %CMAKE_ARGS% ^\n  -DA=ON\n  ..", "error broken-continuation"),
        ("cmake %CMAKE_ARGS% ^\n  -DA=ON\n  %SRC_DIR%", "error broken-continuation"),
        ("nmake install\nif errorlevel 1 exit 0", "warning status-lost"),
        ("nmake install\nif %errorlevel% neq 0 (exit /b 0)", "warning status-lost"),
        ("nmake install || exit /b 0", "warning status-lost"),
        ("(\nnmake\nif %errorlevel% neq 0 exit 1\n)\ncopy a b || exit 1", "warning status-lost"),
        ("nmake & if %errorlevel% neq 0 exit 1\ncopy a b", "warning status-lost"),
        ("nmake install\nexit 0", "warning status-lost"),
        ("nmake install\ncopy a b || exit 1", "note status-lost"),
        ("cmake %CMAKE_ARGS% -DA=ON-DB=ON .", "error malformed-flag"),
    ],
)
def test_a_slip_is_reported_once(tmp_path, script, expected):
    assert found(tmp_path, script) == [expected]


@pytest.mark.parametrize(
    "script",
    [
        'bash -c "make PREFIX=$PREFIX"',
        "echo $PREFIX 100%",
        'set ^"OPTIONS=^\n  --prefix="%LIBRARY_PREFIX%" ^\n  -Da=b ^\n ^"\nmeson setup %OPTIONS%',
        "copy a$b c",
        "set CFLAGS=/O2 \nnmake",
        'set "GOOS=windows" && go build',
        "call npm pack\ncopy a b",
        "if 1==1 (\n  npm pack\n  copy a b\n)",
        "copy a b\nnpm pack",
        "%PYTHON% -m pip install . ^\n  -vv",
        "setlocal\nset A=2\nendlocal & set B=%A%\nnmake %B%",
        "nmake install || exit 1\ncopy a b",
        "nmake install\nif %ERRORLEVEL% neq 0 exit 1\ncopy a b",
        "nmake\nnmake install",
        "nmake ^\n  remake ^\n  if",
        "nmake && ^\nif errorlevel 1 exit 1",
        "..\\tools\\generate.exe -v",
        "robocopy a b\nif errorlevel 1 exit 0",
        "nmake install\nif not errorlevel 1 exit 0",
        "nmake install\nif errorlevel 1 (\n  echo it is optional\n  exit 0\n)",
        'nmake install\nif "%mpi%" == "nompi" exit 0',
        "(\nnmake\nif %errorlevel% neq 0 exit 1\n)",
        "(\nnmake\nif %errorlevel% neq 0 exit 1\n)\nif errorlevel 1 exit 1\ncopy a b",
        "setlocal EnableDelayedExpansion\n(\nnmake\nif !errorlevel! neq 0 exit 1\n)\ncopy a b",
        "(\ncall :make\ncopy a b\n)\ngoto :eof\n:make\nnmake\nif %errorlevel% neq 0 exit 1",
        "cmd /c npm pack\ncopy a b",
        "copy a %PREFIX%\\bin",
    ],
)
def test_sound_batch_files_are_quiet(tmp_path, script):
    assert found(tmp_path, script) == []


@pytest.mark.parametrize(
    ("batch", "expected"),
    [("", ["feature-only-on-unix"]), ("-DWITH_ZLIB=ON", []), ("-DWITH_ZLIB=OFF", [])],
)
def test_a_feature_that_the_batch_file_names_is_not_forgotten(tmp_path, batch, expected):
    variants = WINDOWS | {"linux": WINDOWS["win"] | {"target_platform": "linux-64"}}
    files = {"recipe/bld.bat": f"cmake %CMAKE_ARGS% {batch} ."}
    feedstock(tmp_path, "cmake $CMAKE_ARGS -DWITH_ZLIB=ON -DWITH_PNG=OFF .", files, variants)
    assert rules_of(check(tmp_path, "--select", "feature-only-on-unix")) == expected


def mangled(generator):
    """Pieces of the scripts above, with cmd's special characters thrown in."""
    pieces = [generator.choice(FOLLOWED)[0] for _ in range(3)]
    text = list("\n".join(pieces))
    for _ in range(generator.randrange(8)):
        start = generator.randrange(len(text))
        text[start : start + generator.randrange(4)] = generator.choice('%!^()"&|<>:~=*\n\\')
    return "".join(text)


@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_read_or_reported(tmp_path, seed):
    generator = random.Random(seed)
    for _ in range(25):
        script = mangled(generator)
        assert check(on_windows(tmp_path, script))["errors"] == [], script
