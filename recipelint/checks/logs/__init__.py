"""Checks that trace what a build log says to the recipe line behind it: `LoggedBuild`."""
