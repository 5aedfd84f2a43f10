"""`shotseek learn`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, LibraryOption, ModelOption, open_library
from shotseek.cli.output import counted, plain, print_json, print_table, say
from shotseek.values.tags import Accuracy, LabelOptions, LabelReport, LearnedTag


def learn(
    labels: Annotated[
        Path | None,
        typer.Argument(
            description="A CSV, TSV or XLSX table, or a folder of folders named for tags. "
            "Leave it out to learn again from the stored labels."
        ),
    ] = None,
    path_column: Annotated[
        str | None, typer.Option(metavar="NAME", description="The column that names the clips.")
    ] = None,
    tag_column: Annotated[
        str | None, typer.Option(metavar="A,B", description="The columns that hold the tags.")
    ] = None,
    group_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", description='The column that names sites or sources, or "folder".'
        ),
    ] = None,
    root: Annotated[
        Path | None,
        typer.Option(metavar="DIR", description="Where the table's relative paths start."),
    ] = None,
    partial: Annotated[
        bool,
        typer.Option(
            "--partial", description="A tag that a row leaves out is unknown, not absent."
        ),
    ] = False,
    recall: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", description="Set thresholds to find this share, such as 0.95."
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", description="Only show how the labels are understood.")
    ] = False,
    as_json: JsonOption = False,
    folder: LibraryOption = None,
    model: ModelOption = None,
) -> None:
    """Learn tags from labels on whole clips, and print their held-out accuracy."""
    reports: list[LabelReport] = []

    def tell(report: LabelReport) -> None:
        reports.append(report)
        _say_understood(report)

    with open_library(folder, model) as library:
        if check:
            if labels is None:
                raise typer.BadParameter("--check needs a label table or folder.")
            options = LabelOptions(path_column, tag_column, group_column, root, partial)
            tell(library.read_labels(labels, options, keep=False))
            _print_counts(reports[0], as_json)
        else:
            tags = library.learn(
                labels,
                path_column=path_column,
                tag_column=tag_column,
                group_column=group_column,
                root=root,
                partial=partial,
                recall=recall,
                on_read=tell,
            )
            (print_json if as_json else _print_tags)(tags)
            for note in dict.fromkeys(tag.note for tag in tags if tag.note):
                say(f"{', '.join(tag.tag for tag in tags if tag.note == note)}: {note}")
    if any(report.problems for report in reports):
        raise typer.Exit(3)


def _say_understood(report: LabelReport) -> None:
    groups = f" in {counted(report.groups, 'group')}" if report.groups else ""
    say(plain(f"{report.name}: {report.layout}."))
    say(
        f"{counted(report.rows, 'row')} gave {counted(len(report.tags), 'tag')} to "
        f"{counted(report.clips, 'clip')}{groups}."
    )
    for line in (*report.notes, *report.problems):
        say(plain(line))


def _print_counts(report: LabelReport, as_json: bool) -> None:
    if as_json:
        print_json(report.tags)
    else:
        rows = [(count.tag, count.yes, count.no) for count in report.tags]
        print_table(["tag", "yes", "no"], rows, right={"yes", "no"})


def _print_tags(tags: list[LearnedTag]) -> None:
    sited = any(tag.known_sites for tag in tags)
    rows: list[list[object]] = []
    for tag in tags:
        sites = ["new" if tag.known_sites else "known"] if sited else []
        rows.append([tag.tag, tag.clips, _share(tag.threshold), *sites, *_figures(tag)])
        if tag.known_sites:
            rows.append([None, None, None, "known", *_figures(tag.known_sites)])
    figures = ["precision", "recall", "average precision"]
    headers = ["tag", "clips", "threshold", *["sites"] * sited, *figures]
    print_table(headers, rows, right={"clips", "threshold", *figures})


def _figures(of: LearnedTag | Accuracy) -> list[str]:
    return [_share(of.precision), _share(of.recall), _share(of.average_precision)]


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
