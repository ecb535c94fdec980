"""Real files from the C compiler, and the real loader's verdict on them."""

import os
import re
import subprocess

CC = os.environ.get("CC", "cc")


def compile_c(path, source, *flags, program=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = [] if program else ["-shared", "-fPIC", f"-Wl,-soname,{path.name}"]
    command = [CC, "-x", "c", "-", "-x", "none", *kind, "-o", path, "-Wl,--no-as-needed", *flags]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def loader_says(path, library_path=""):
    """The symbols and the libraries that `ldd -r` misses for the file itself."""
    environment = {"PATH": os.environ["PATH"], "LD_LIBRARY_PATH": str(library_path)}
    done = subprocess.run(["ldd", "-r", path], capture_output=True, text=True, env=environment)
    output = done.stdout + done.stderr
    symbols = re.findall(rf"undefined symbol: ([^\s,]+).*\({re.escape(str(path))}\)", output)
    versions = re.findall(
        rf"version `(\S+)' not found \(required by {re.escape(str(path))}", output
    )
    return {*symbols, *versions}, set(re.findall(r"(\S+) => not found", output))
