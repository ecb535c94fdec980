"""What we say of a spelling is what Autoconf's configure, CMake and Meson do with it."""

import os
import shlex
import subprocess

import pytest

from tests.flags.test_spellings import ACCEPTED, FATAL
from tests.helpers import write
from tests.model.test_meanings import CMAKE_FALSE, CMAKE_TRUE

PROJECT = {
    "configure.ac": "AC_INIT([toy], [1])\nAC_OUTPUT\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(toy NONE)\n",
    "truth.cmake": "if(X)\nmessage(true)\nelse()\nmessage(false)\nendif()\n",
    "meson.build": "project('toy')\n",
    "meson_options.txt": "option('x', type: 'boolean', value: false)\n",
}
STARTS = {
    "configure": "autoconf && ./configure",
    "cmake": "cmake -S . -B build",
    "meson": "meson setup build --backend=none",
}


@pytest.fixture
def shell(conda_env, tmp_path):
    path = f"{conda_env('autoconf', 'cmake', 'meson')}/bin{os.pathsep}{os.environ['PATH']}"
    settings = {"cwd": write(tmp_path, PROJECT), "env": os.environ | {"PATH": path}, "text": True}
    return lambda command: subprocess.run(command, shell=True, capture_output=True, **settings)


@pytest.mark.parametrize("line", [line for _, line, _ in FATAL] + ACCEPTED)
def test_the_tool_stops_where_we_say_so(shell, line):
    tool, _, flags = line.partition(" ")
    done = shell(f"{STARTS[tool]} {flags}")
    assert (done.returncode == 0) == (line in ACCEPTED), done.stdout + done.stderr


def test_what_cmake_takes_for_true(shell):
    for value in CMAKE_TRUE + CMAKE_FALSE:
        said = shell(f"cmake {shlex.quote(f'-DX={value}')} -P truth.cmake").stderr.strip()
        assert said == ("true" if value in CMAKE_TRUE else "false"), value
