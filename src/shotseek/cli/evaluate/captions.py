"""`shotseek evaluate captions`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.evaluate.indexed import KeptLibraryOption, indexed
from shotseek.cli.options import JsonOption, ModelOption
from shotseek.cli.output import print_json, print_table


def captions(
    data: Annotated[Path, typer.Argument(description="A folder with captions.csv: path, caption.")],
    library: KeptLibraryOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """How often a caption finds its own clip."""
    from shotseek.evaluate.captions import evaluate_captions, read_captions

    clips = sorted({caption.path for caption in read_captions(data)})
    with indexed(clips, library, model, "meaning") as opened:
        recall = evaluate_captions(opened, data)
    if json:
        print_json([recall])
        return
    shares = (recall.recall_at_1, recall.recall_at_5, recall.recall_at_10)
    headers = ["Captions", "Recall at 1", "Recall at 5", "Recall at 10"]
    print_table(headers, [[recall.captions, *(f"{share:.1%}" for share in shares)]], right=headers)
