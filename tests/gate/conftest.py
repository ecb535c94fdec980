import os

import pytest


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """The same on a laptop, in a git hook and in a GitHub job, whose summary is not ours."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GIT_", "INPUT_")) or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
