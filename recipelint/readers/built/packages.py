"""Tells from an input's records what kind of package it is."""

from collections.abc import Mapping

from recipelint.model.packages import Origin, Package, Tree
from recipelint.model.places import Place
from recipelint.readers.built.conda import conda_package
from recipelint.readers.built.records import CONDA_INDEX, SPACK_SPEC
from recipelint.readers.built.spack import spack_package


def package_of(tree: Tree, records: Mapping[str, bytes]) -> Package:
    if CONDA_INDEX in records:
        return conda_package(tree, records)
    if SPACK_SPEC in records:
        return spack_package(tree, records)
    return Package(tree, Origin.PLAIN, tuple(tree.entries), Place(tree.shown))
