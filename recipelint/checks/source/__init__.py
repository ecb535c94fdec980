"""Checks that hold a build against what its upstream source declares: `SourcedBuild`."""
