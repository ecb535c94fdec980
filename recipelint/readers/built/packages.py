"""Tells from an input's records what kind of package it is."""

from collections.abc import Mapping

from recipelint.model.packages import Origin, Package, Tree
from recipelint.model.places import Gap, Place
from recipelint.readers.built.conda import conda_package
from recipelint.readers.built.records import CONDA_INDEX, SPACK_OLD_SPEC, SPACK_SPEC
from recipelint.readers.built.spack import spack_package
from recipelint.readers.built.views import MEMBER_SPEC
from recipelint.readers.built.wheel import as_wheel


def package_of(tree: Tree, records: Mapping[str, bytes]) -> Package:
    if CONDA_INDEX in records:
        return conda_package(tree, records)
    if SPACK_SPEC in records:
        return spack_package(tree, records)
    reason = "Spack wrote this before 0.17, and only spec.json is read: the spec is not known"
    gaps = [Gap(reason, tree.place(SPACK_OLD_SPEC))] if SPACK_OLD_SPEC in tree.entries else []
    if any(MEMBER_SPEC.fullmatch(path) and path not in tree.links for path in tree.entries):
        reason = (
            "this view has copies of Spack packages whose store is not at hand, so its files "
            "were not held against their specs and recipes; check it where the store is"
        )
        gaps.append(Gap(reason, Place(tree.shown)))
    plain = Package(tree, Origin.PLAIN, tuple(tree.entries), Place(tree.shown), gaps=tuple(gaps))
    return as_wheel(plain, records)
