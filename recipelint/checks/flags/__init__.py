"""Checks on the flags of a `Build`, from either ecosystem."""
