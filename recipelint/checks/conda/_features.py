"""Which variants have a feature."""

from recipelint.model.builds import Role
from recipelint.model.chain import Feature
from recipelint.model.conda import CondaRecipe, Run


def having(recipe: CondaRecipe, feature: Feature) -> list[Run]:
    """The runs that have the feature's dependency. Most variants share their list of them."""
    lists = {id(run.build.dependencies): run.build.dependencies for run in recipe.runs}
    having = {
        key
        for key, dependencies in lists.items()
        for d in dependencies
        if feature.dependency.fullmatch(d.name) and d.role in (Role.BUILD, Role.HOST)
    }
    return [run for run in recipe.runs if id(run.build.dependencies) in having]
