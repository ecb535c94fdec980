"""Checks on suppression comments. Each takes a `SuppressionUse`."""
