"""Lines that cmd does not read as they were meant."""

from tests.conda.feedstock import LINUX, META
from tests.conda.telling import WINDOWS, mended, report_on, told
from tests.helpers import cases

RULE = "batch-syntax"
UNREAD = 'for /f %%%%v in (\'probe\') do set V=%%%%v\nif "%%V%%" == "2" %s'
STALE = "set A=1\nif 1==1 (\n  set A=2\n  %s\n)"
WRONG = {
    "blank after a caret": ("copy a ^ \n  b", "1 error: a blank after the caret"),
    "backslash": ("copy a \\\n  b", "1 error: a backslash continues no line"),
    "blank before =": ("set A =1", "error: the blank before = becomes part of the name, so A"),
    "blank in a value": ("set GOOS=windows && go", "warning: a blank becomes part of the value"),
    "blank after a level": ("set CARGO_OPT_LEVEL=3 && cargo", "the value of CARGO_OPT_LEVEL"),
    "dollar": ("copy a $PREFIX", "error: cmd does not expand $PREFIX. Write %PREFIX%"),
    "dollar on its own variable": ("set dest=x\ncopy a ${dest}", "cmd does not expand $dest"),
    "one per cent sign": ("copy a %PREFIX\\a", "error: %PREFIX has no closing %"),
    "source": ("source env.bat", "source is the shell's, and cmd has no such command. Write call"),
    "no set": ("GOBIN=x", "without set, GOBIN is run as a command. Put set before it"),
    "no set before a command": ("GOBIN=x go build", 'Write set "NAME=value", on a line of its own'),
    "hash": ("# uses $PREFIX", "note: # starts no comment"),
    "open bracket": ("if 1==1 (\n  nmake", "cmd cannot parse this: this bracket is never closed"),
    "old value in a block": (STALE % "nmake %A%", "4 warning: %A% still has its value"),
    "old value, endlocal elsewhere": (f"setlocal\n{STALE % 'nmake %A%'}\nendlocal", "%A% still"),
    "no delayed expansion": ("set A=1\nnmake !A!", "2 warning: !A! is not expanded"),
    "folder and name": ("copy a %PREFIX%bin", "between %PREFIX% and bin. Write %PREFIX%\\bin"),
    "quoted folder and name": ('copy a "%SRC_DIR%"bin', "between %SRC_DIR% and bin"),
    "npm": ("npm pack\nnpm install\ncopy a b", "1 warning: npm is a batch file"),
    "a project's batch file": ("tools\\generate.bat\nnmake", "generate.bat is a batch file"),
}
SOUND = {
    "blank after flags": "set CFLAGS=/O2 && nmake",
    "dollar in a file's name": "copy a$b c",
    "dollar for bash": 'bash -c "make PREFIX=$PREFIX"',
    "dollar in a message": "echo.$PREFIX",
    "per cent sign in a name": "copy a%b c",
    "cmd's own PATH=": "PATH=%LIBRARY_BIN%;%PATH%",
    "a caret and nothing more": "nmake & @^\n\nsetlocal\nset A=2\nendlocal & set B=%A%",
    "old value in a message": STALE % "echo %A%",
    "old value in an unread branch": "set A=1\n" + UNREAD % "(\n  set A=2\n  nmake %A%\n)",
    "value kept past endlocal": "setlocal\nset A=2\nendlocal & set B=%A%",
    "exclamation marks in a name": "copy !notes! docs",
    "exclamation marks in a message": "set A=1\necho !A!",
    "exclamation marks in an unread branch": "set A=1\n" + UNREAD % "nmake !A!",
    "folder and backslash": "copy a %PREFIX%\\bin",
    "folder and variable": "copy a %PREFIX%%CPU_COUNT%",
    "no folder": "nmake /j%CPU_COUNT%x",
    "a folder's name as text": "set KIND=SCRIPTS\ncopy %KIND%list.txt docs",
    "folder in an unread branch": UNREAD % "copy a %PREFIX%bin",
    "call": "call npm pack\ncopy a b",
    "npm last": "copy a b\nnpm pack",
    "started by another program": "%PYTHON% -m yarn build\ncopy a b",
    "npm in an unread branch": UNREAD % "npm pack\ncopy a b",
}
MENDED = {
    "export": ("export A=1", "set A=1"),
    "export of two": ("export A=1 B=2", None),
    "export of a name": ("export A", None),
    "export with quotes": ('export A="1"', None),
    "unset": ("unset A=", None),
    "no set": ("GOBIN=x", "set GOBIN=x"),
    "no set, with quotes": ('GOBIN="x"', None),
    "no call": ("npm pack\nnmake", "call npm pack\nnmake"),
}
FOR_BASH = "npm pack; cp a ${PREFIX}bin; ls"


def batch(script):
    return {"recipe/bld.bat": script.encode()}


@cases(("script", "said"), WRONG)
def test_a_slip(tmp_path, script, said):
    (line,) = told(tmp_path, RULE, files=batch(script), variants=WINDOWS)
    assert said in line


@cases("script", SOUND)
def test_a_sound_line(tmp_path, script):
    assert told(tmp_path, RULE, files=batch(script), variants=WINDOWS) == []


@cases(("script", "after"), MENDED)
def test_only_a_plain_slip_is_mended(tmp_path, script, after):
    (finding,) = report_on(tmp_path, RULE, files=batch(script), variants=WINDOWS)["findings"]
    assert mended(tmp_path, finding) == after


def test_a_variable_may_be_set_in_another_batch_file(tmp_path):
    files = batch('call "%RECIPE_DIR%\\env.bat"\nnmake !A!') | {"recipe/env.bat": "set A=1"}
    (line,) = told(tmp_path, RULE, files=files, variants=WINDOWS)
    assert "!A! is not expanded" in line


def test_a_shell_script_that_a_batch_file_runs_is_no_batch_file(tmp_path):
    files = batch('bash "%RECIPE_DIR%\\build.sh"')
    assert told(tmp_path, RULE, FOR_BASH, files, WINDOWS) == []


def test_an_inline_script_on_unix_is_no_batch_file(tmp_path):
    files = {"recipe/meta.yaml": f"{META}build:\n  script: {FOR_BASH}\n"}
    assert told(tmp_path, RULE, files=files, variants=LINUX) == []
