"""`shotseek demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.index import tell
from shotseek.cli.options import JsonOption, ModelOption, open_library
from shotseek.cli.output import clock, plain, print_json, print_table, say
from shotseek.cli.progress import shown_progress

_WORDS = "a rocket on its launch pad"


def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(description="Where to put the clips. Default: your data folder."),
    ] = None,
    library: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", description="The library to use. Default: one for the demo alone."
        ),
    ] = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Make sample clips, then index, search and tag them."""
    import platformdirs

    from shotseek.evaluate.demo_footage import make_demo_footage

    heading = say if json else print
    folder = folder or platformdirs.user_data_path("shotseek", appauthor=False) / "demo"
    heading(f"1. Making clips of three shots each in {plain(folder)}")
    footage = make_demo_footage(folder / "footage")
    with open_library(library or folder / "library", model) as opened:
        heading("\n2. Indexing them")
        with shown_progress() as progress:
            tell(opened.index(footage.folder, progress=progress), json=json)

        if opened.status().channels["meaning"]:
            heading(f'\n3. Searching for "{_WORDS}"')
            hits = opened.search(_WORDS, limit=4)
        else:
            heading("\n3. Searching with a frame, since words need the model")
            hits = opened.search(like=f"{footage.unlabelled[0]}@3", limit=4)
        if json:
            print_json(hits)
        else:
            found = ((f"{h.score:.2f}", _span(h.start, h.end), h.path.name) for h in hits)
            print_table(("Score", "When", "Clip"), found)

        heading(f"\n4. Learning tags from {footage.labels.name}, which labels whole clips")
        learned = opened.learn(footage.labels)
        if json:
            print_json(learned)
        else:
            print(", ".join(f"{tag.tag} ({tag.clips} clips)" for tag in learned))

        heading("\n5. Tagging the clips that have no labels")
        tags = opened.tag(footage.unlabelled)
        if json:
            print_json(tags)
        else:
            rows = (
                (t.path.name, t.tag, f"{t.score:.0%}", _span(t.moments[0].start, t.moments[0].end))
                for t in tags
            )
            print_table(("Clip", "Tag", "Probability", "Best moment"), rows)

        where = plain(shlex.quote(str(opened.folder)))
        heading(f"\nTo see it all in a browser: shotseek serve --library {where}")


def _span(start: float, end: float) -> str:
    return f"{clock(start)}-{clock(end)}"
