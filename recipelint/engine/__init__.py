"""Finds the inputs, runs the checks on them and merges the findings."""
