"""Checks on a `CondaRecipe`: its scripts and selectors, over all of its variants."""
