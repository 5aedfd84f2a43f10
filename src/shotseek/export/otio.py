"""OpenTimelineIO, in which every clip keeps its own rate."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from shotseek.export.pieces import Piece
from shotseek.export.text import writable
from shotseek.export.timeline import Event, lay_out


def write(pieces: Sequence[Piece], title: str, file: Path) -> list[str]:
    laid = lay_out(pieces)
    rate = laid.clock.rate
    picture = schema.Track("V1", kind=schema.TrackKind.Video)
    sound = schema.Track("A1", kind=schema.TrackKind.Audio)
    position = 0
    for event in laid.events:
        if event.record_in > position:
            for track in (picture, sound):
                track.append(schema.Gap(source_range=_range(0, event.record_in - position, rate)))
        position = event.record_out
        clip = _clip(event)
        if event.media.source.info.audio_channels:
            sound.append(_clip(event))
        else:
            sound.append(schema.Gap(source_range=_range(0, event.stop - event.first, _rate(event))))
        for mark in event.marks:
            marked = _range(event.media.origin + mark.first, mark.stop - mark.first, _rate(event))
            clip.markers.append(schema.Marker(mark.name, marked, schema.MarkerColor.GREEN))
        picture.append(clip)
    timeline = schema.Timeline(writable(title), global_start_time=RationalTime(0, float(rate)))
    timeline.tracks.append(picture)
    if any(event.media.source.info.audio_channels for event in laid.events):
        timeline.tracks.append(sound)
    file.write_text(core.serialize_json_to_string(timeline), "utf-8")
    return laid.warnings


def _rate(event: Event) -> Fraction:
    return event.media.clock.rate


def _range(first: int, frames: int, rate: Fraction) -> Any:
    return TimeRange(RationalTime(first, float(rate)), RationalTime(frames, float(rate)))


def _clip(event: Event) -> Any:
    media = event.media
    reference = schema.ExternalReference(
        media.source.path.as_uri(), _range(media.origin, media.length, _rate(event))
    )
    used = _range(media.origin + event.first, event.stop - event.first, _rate(event))
    return schema.Clip(media.name, reference, used)
