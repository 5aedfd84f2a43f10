"""CMX 3600 edit decision lists: one frame rate, and times as timecode alone."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.export.pieces import Piece
from shotseek.export.text import writable
from shotseek.export.timecode import TIMECODE_RATES, Clock, rate_name
from shotseek.export.timeline import Event, Timeline, lay_out

_MOST_EVENTS = 999
_FASTEST_STANDARD, _FASTEST = 30, 60
_REMEDY = "Export .xml or .otio instead."


def write(pieces: Sequence[Piece], title: str, file: Path) -> list[str]:
    laid = lay_out(pieces)
    _check(laid)
    lines = [f"TITLE: {writable(title)}", _mode(laid.clock)]
    mode = laid.clock
    for number, event in enumerate(laid.events, 1):
        lines.append("")
        if event.media.clock != mode:
            mode = event.media.clock
            lines.append(_mode(mode))
        lines += _event(number, event, laid.clock)
    file.write_text("\n".join(lines) + "\n", "utf-8", newline="\r\n")
    return [*laid.warnings, *_cautions(laid)]


def _check(laid: Timeline) -> None:
    rates = sorted({event.media.clock.rate for event in laid.events})
    if len(rates) > 1:
        named = ", ".join(map(rate_name, rates))
        raise ShotseekError(f"An EDL holds one frame rate, and these clips have {named}. {_REMEDY}")
    if laid.clock.rate not in TIMECODE_RATES or laid.clock.base > _FASTEST:
        raise ShotseekError(
            f"An EDL has no timecode for a rate of {rate_name(laid.clock.rate)}. {_REMEDY}"
        )
    for event in laid.events:
        media = event.media
        if (
            media.origin + event.first
        ) % media.clock.day + event.stop - event.first >= media.clock.day:
            raise ShotseekError(
                f"The timecode of {media.source.path} passes midnight, which an EDL cannot "
                f"hold. {_REMEDY}"
            )
        if event.record_out >= laid.clock.day:
            raise ShotseekError(f"An EDL holds under 24 hours, and these clips are more. {_REMEDY}")


def _cautions(laid: Timeline) -> Iterator[str]:
    yield f"An EDL does not state its frame rate. Import it at {rate_name(laid.clock.rate)}."
    if laid.clock.base > _FASTEST_STANDARD or len(laid.events) > _MOST_EVENTS:
        yield (
            f"CMX 3600 stops at {_FASTEST_STANDARD} frames a second and {_MOST_EVENTS} events, "
            "so a strict reader may refuse this list."
        )
    if any(event.media.source.info.audio_channels > 2 for event in laid.events):
        yield "The EDL links only the first two channels of sound."


def _mode(clock: Clock) -> str:
    return "FCM: DROP FRAME" if clock.drop else "FCM: NON-DROP FRAME"


def _event(number: int, event: Event, track: Clock) -> Iterator[str]:
    media = event.media
    channels = ("V", "B", "AA/V")[min(media.source.info.audio_channels, 2)]
    source = [media.clock.label(media.origin + frame) for frame in (event.first, event.stop)]
    record = [track.label(frame) for frame in (event.record_in, event.record_out)]
    # AX is the reel of a source that is a file. Editors then match clips by the name below.
    yield f"{number:03}  AX       {channels:<5} C        {' '.join(source + record)}"
    yield f"* FROM CLIP NAME: {media.name}"
    yield f"* FROM CLIP: {writable(media.source.path)}"
    for mark in event.marks:
        # A locator lies on the record side, and is written with colons in either mode.
        at = track.label(event.record_in + mark.first - event.first).replace(";", ":")
        yield f"* LOC: {at} GREEN   {mark.name}"
