"""Finds the inputs, runs the checks on them and merges the findings."""

#: Readers make many small objects and few cycles, so frequent collection only costs time.
GC_THRESHOLDS = (300_000, 20)
