"""`shotseek labels`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, LibraryOption, open_library
from shotseek.cli.output import counted, print_json, print_table, say


def labels(
    file: Annotated[
        Path | None,
        typer.Argument(
            description="A .csv or .xlsx file to write every answer to, for `learn` to read."
        ),
    ] = None,
    delete: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG", description="Then remove this tag and its answers."),
    ] = None,
    as_json: JsonOption = False,
    folder: LibraryOption = None,
) -> None:
    """List the tags that people gave, write their answers out, or delete a tag."""
    with open_library(folder) as library:
        if file:
            say(f"Wrote the answers for {counted(library.write_labels(file), 'clip')} to {file}.")
        for name in delete or ():
            library.delete_tag(name)
            say(f"Deleted the tag {name!r} and its answers.")
        tags = library.tags()
    if as_json:
        print_json(tags)
    elif tags:
        rows = [(tag.tag, tag.clips, tag.negatives, tag.new_answers) for tag in tags]
        headers = ["tag", "yes", "no", "not yet learned"]
        print_table(headers, rows, right=headers[1:])
    elif not delete:
        say("This library has no labels. Give some to `shotseek learn`.")
