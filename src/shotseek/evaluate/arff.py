"""Weka's relational ARFF, and Mulan's form of it, whose labels are named in an XML file."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from shotseek.learn.bags import Floats

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_FIELD = re.compile(rf"(?:^|,)\s*+({_QUOTED}|[^,]*+)")


@dataclass(frozen=True)
class Relation:
    """The bags, and the text of each label column."""

    bags: list[Floats]
    labels: dict[str, list[str]]


def read_arff(path: Path) -> Relation:
    """The labels are those that the XML file beside it names, or else whatever follows the bag.

    Raises ValueError, which names the line.
    """
    lines = [
        (number, line.strip())
        for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1)
        if line.strip() and not line.lstrip().startswith("%")
    ]
    start = next((at for at, (_, line) in enumerate(lines) if line.lower() == "@data"), None)
    if start is None:
        raise ValueError("it has no @data line")
    names, bag, width = _header([line for _, line in lines[:start]])
    listing = path.with_suffix(".xml")
    wanted = _listed_labels(listing) if listing.is_file() else names[bag + 1 :]
    if missing := [name for name in wanted if name not in names]:
        raise ValueError(f"it lacks the label {missing[0]!r} that {listing.name} names")
    if not wanted:
        raise ValueError("no label follows the bag")
    bags, rows = [], []
    for number, line in lines[start + 1 :]:
        fields = [_unquoted(field) for field in _FIELD.findall(line)]
        if len(fields) != len(names):
            raise ValueError(f"line {number} has {len(fields)} values, not {len(names)}")
        instances = [row.split(",") for row in fields[bag].split("\\n") if row.strip()]
        if any(len(instance) != width for instance in instances):
            raise ValueError(f"an instance on line {number} does not have {width} values")
        try:
            bags.append(np.array(instances, np.float64))
        except ValueError as error:
            raise ValueError(f"line {number} has a value that is not a number") from error
        rows.append(fields)
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names) if name in wanted}
    return Relation(list(bags), columns)


def _header(lines: list[str]) -> tuple[list[str], int, int]:
    """The outer attributes' names, which of them is the bag, and how many features it has."""
    names: list[str] = []
    bag, width, inside = None, 0, False
    for line in lines:
        if line.lower().startswith("@end"):
            inside = False
        elif found := _ATTRIBUTE.match(line):
            if inside:
                width += 1
                continue
            if found[2].lower().startswith("relational"):
                bag, inside = len(names), True
            names.append(_unquoted(found[1]))
    if bag is None:
        raise ValueError("no attribute is relational, so it holds no bags")
    return names, bag, width


def _listed_labels(listing: Path) -> list[str]:
    try:
        elements = ElementTree.parse(listing).iter()
    except ElementTree.ParseError as error:
        raise ValueError(f"{listing.name} is not XML ({error})") from error
    return [name for element in elements if (name := element.get("name"))]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
