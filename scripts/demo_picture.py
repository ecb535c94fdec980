"""Draw docs/demo.svg from a real run on a sample: `python scripts/demo_picture.py [CASE]`."""

import io
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import termios
import tomllib
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "demo.svg"
CASE = "feature-not-built/one-of-three"
COLUMNS = 100
# rich's own template fetches a font, which an image in a README may not do.
TEMPLATE = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<style>
.{unique_id}-matrix {{ font: {char_height}px ui-monospace, Menlo, "DejaVu Sans Mono", monospace }}
{styles}
</style>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">{matrix}</g>
</svg>
"""


def on_terminal(args: list[str], folder: Path) -> str:
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (50, COLUMNS))
    environment = os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""}
    command = [sys.executable, "-m", "recipelint", *args]
    output = b""
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=terminal):
        os.close(terminal)
        with open(screen, "rb", buffering=0) as shown, suppress(OSError):
            while more := shown.read(4096):
                output += more
    return output.decode().replace("\r\n", "\n")


def picture(name: str = CASE) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        samples = shutil.copytree(ROOT / "sample_recipes", Path(scratch, "samples"))
        case = tomllib.loads((samples / name / "case.toml").read_text())
        folder = samples / name / "faulty"
        subprocess.run(["bash", "-ec", case.get("build", "")], cwd=folder, check=True)
        commands = [[command, *case.get("args", [])] for command in ("flags", "check")]
        outputs = [on_terminal(args, folder) for args in commands]
    console = Console(file=io.StringIO(), record=True, width=COLUMNS)
    for args, output in zip(commands, outputs, strict=True):
        console.print(Text(f"$ recipelint {shlex.join(args)}"))
        console.print(Text.from_ansi(output.rstrip("\n")), end="\n\n")
    svg = console.export_svg(title="", theme=MONOKAI, code_format=TEMPLATE, unique_id="demo")
    return re.sub(r' clip-path="[^"]*"', "", svg)


if __name__ == "__main__":
    PICTURE.write_text(picture(*sys.argv[1:]), encoding="utf-8")
