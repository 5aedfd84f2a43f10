"""Final Cut Pro 7 XML (xmeml), which Premiere Pro and DaVinci Resolve import."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from shotseek.export.pieces import Piece
from shotseek.export.text import writable
from shotseek.export.timecode import Clock
from shotseek.export.timeline import Event, Media, lay_out

_DEFAULT_SIZE = (1920, 1080)


def write(pieces: Sequence[Piece], title: str, file: Path) -> list[str]:
    laid = lay_out(pieces)
    root = Element("xmeml", version="4")
    length = laid.events[-1].record_out if laid.events else 0
    sequence = _add(root, "sequence", name=writable(title), duration=length)
    sequence.set("id", "sequence-1")
    _rate(sequence, laid.clock)
    _timecode(sequence, laid.clock, 0)
    media = SubElement(sequence, "media")
    video, audio = SubElement(media, "video"), SubElement(media, "audio")
    infos = [event.media.source.info for event in laid.events]
    sizes = [(info.width, info.height) for info in infos if not info.is_photo]
    _picture(SubElement(video, "format"), laid.clock, max(sizes, default=_DEFAULT_SIZE))
    channels = max((info.audio_channels for info in infos), default=0)
    tracks = [SubElement(kind, "track") for kind in [video, *[audio] * channels]]
    files: dict[int, str] = {}
    for number, event in enumerate(laid.events, 1):
        _event(number, event, tracks, files)
    indent(root)
    with file.open("wb") as opened:
        opened.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n')
        ElementTree(root).write(opened, "utf-8")
    return laid.warnings


def _add(parent: Element, tag: str, /, **children: object) -> Element:
    element = SubElement(parent, tag)
    for name, value in children.items():
        SubElement(element, name).text = str(value)
    return element


def _rate(parent: Element, clock: Clock) -> None:
    _add(parent, "rate", timebase=clock.base, ntsc=str(clock.is_ntsc).upper())


def _timecode(parent: Element, clock: Clock, frame: int) -> None:
    mode = "DF" if clock.drop else "NDF"
    _rate(
        _add(parent, "timecode", string=clock.label(frame), frame=frame, displayformat=mode), clock
    )


def _picture(parent: Element, clock: Clock, size: tuple[int, int]) -> None:
    shape = {"width": size[0], "height": size[1], "pixelaspectratio": "square"}
    _rate(_add(parent, "samplecharacteristics", **shape), clock)


def _event(number: int, event: Event, tracks: Sequence[Element], files: dict[int, str]) -> None:
    """An item on the picture track, and a linked one for each channel of sound."""
    media = event.media
    used = list(enumerate(tracks[: media.source.info.audio_channels + 1]))
    # In and out count the file's frames at its own rate; start and end are the sequence's.
    times = {
        "start": event.record_in,
        "end": event.record_out,
        "in": event.first,
        "out": event.stop,
    }
    items = [
        _add(track, "clipitem", name=media.name, enabled="TRUE", duration=media.length, **times)
        for _, track in used
    ]
    for channel, item in enumerate(items):
        item.set("id", f"clip-{number}-{channel}")
        _rate(item, media.clock)
        _file(item, media, files)
        if channel:
            _add(item, "sourcetrack", mediatype="audio", trackindex=channel)
        for other, track in used if used[1:] else ():
            _add(
                item,
                "link",
                linkclipref=f"clip-{number}-{other}",
                mediatype="audio" if other else "video",
                trackindex=other or 1,
                clipindex=len(track),
            )
    for mark in event.marks:
        _add(items[0], "marker", name=mark.name, comment="", **{"in": mark.first, "out": mark.stop})


def _file(item: Element, media: Media, files: dict[int, str]) -> None:
    """A file is described once, and afterwards named by its id."""
    if id(media) in files:
        SubElement(item, "file", id=files[id(media)])
        return
    info = media.source.info
    file = _add(item, "file", name=media.name, pathurl=media.source.path.as_uri())
    file.set("id", files.setdefault(id(media), f"file-{len(files) + 1}"))
    _rate(file, media.clock)
    SubElement(file, "duration").text = str(media.length)
    _timecode(file, media.clock, media.origin)
    streams = SubElement(file, "media")
    _picture(SubElement(streams, "video"), media.clock, (info.width, info.height))
    if info.audio_channels:
        _add(streams, "audio", channelcount=info.audio_channels)
