import os

from hypothesis import settings

# A fault of ours should fail a test with its traceback, not become an entry under `errors`.
os.environ["RECIPELINT_DEBUG"] = "1"

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.register_profile("long", deadline=None, database=None, max_examples=20_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
