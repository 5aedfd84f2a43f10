"""`shotseek evaluate bags`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.evaluate.table import MethodsOption, SeedOption, print_rows
from shotseek.cli.options import JsonOption
from shotseek.cli.output import counted, say


def bags(
    data: Annotated[Path, typer.Argument(description="An .arff, .csv, .mat or .npz file of bags.")],
    methods: MethodsOption = None,
    standardise: Annotated[
        bool, typer.Option(description="Give each feature unit deviation in the training folds.")
    ] = True,
    seed: SeedOption = 0,
    json: JsonOption = False,
) -> None:
    """The frame relevance paper's table, on bags of vectors."""
    from shotseek.evaluate.bag_files import read_bags
    from shotseek.evaluate.bags import evaluate_bags
    from shotseek.evaluate.comparison import chosen_methods

    chosen, read = chosen_methods(methods), read_bags(data)
    instances, features = read.bags.instances.shape
    say(
        f"{counted(len(read.bags), 'bag')}, {counted(instances, 'instance')}, "
        f"{counted(features, 'feature')}, {counted(len(read.classes), 'label')}."
    )
    print_rows(evaluate_bags(read, chosen, standardise=standardise, seed=seed), json=json)
