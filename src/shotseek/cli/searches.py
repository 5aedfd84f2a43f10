"""`shotseek searches`."""

from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, LibraryOption, open_library
from shotseek.cli.output import counted, print_json, print_table, say
from shotseek.errors import UsageError
from shotseek.values.hits import SavedSearch


def searches(
    name: Annotated[str | None, typer.Argument(description="A saved search. Default: all.")] = None,
    label: Annotated[
        str | None,
        typer.Option(metavar="TAG", description="Turn its judgements into labels for a tag."),
    ] = None,
    delete: Annotated[bool, typer.Option("--delete", description="Delete it.")] = False,
    library: LibraryOption = None,
    json: JsonOption = False,
) -> None:
    """List saved searches, turn one into labels, or delete one."""
    with open_library(library) as opened:
        if name is None:
            if label is not None or delete:
                raise UsageError("--label and --delete need the name of a saved search.")
            _print(opened.saved_searches(), json=json)
            return
        search = opened.saved_search(name)
        if label is not None:
            labelled = counted(opened.label_from_search(search.query, label), "video")
            say(f"Labelled {labelled}. Run `shotseek learn` to learn from them.")
        if delete:
            opened.delete_search(name)
            say(f"Deleted the search {search.name!r}.")
        if label is None and not delete:
            _print([search], json=json)


def _print(found: list[SavedSearch], *, json: bool) -> None:
    rows = [
        {
            "name": search.name,
            "saved": search.saved.astimezone().date(),
            "picture": search.query.like is not None,
            "yes": len(search.query.yes),
            "no": len(search.query.no),
            "words": search.query.words,
        }
        for search in found
    ]
    if json:
        print_json(rows)
    elif rows:
        lines = [row | {"picture": "yes" if row["picture"] else ""} for row in rows]
        headers = [key.title() for key in rows[0]]
        print_table(headers, (list(line.values()) for line in lines), right={"Yes", "No"})
    else:
        say("No search is saved. Keep one with `shotseek search WORDS --save NAME`.")
