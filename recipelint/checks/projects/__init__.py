"""Checks that hold a `Build` against what `rules/projects/` knows of its project."""
