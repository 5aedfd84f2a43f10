"""A contact sheet: one HTML file with its pictures inside, and no script."""

import base64
import html
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.export.pieces import Piece
from shotseek.export.text import writable
from shotseek.export.timeline import Event, lay_out
from shotseek.media.frames import frames_between
from shotseek.media.geometry import STORED_SIDE
from shotseek.media.stills import pack
from shotseek.workers.pool import core_count

MAX_PICTURES = 20_000

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }
body { margin: 24px }
main { display: grid; gap: 20px 16px; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)) }
figure { margin: 0; break-inside: avoid; overflow-wrap: anywhere }
img { width: 100%; aspect-ratio: 16 / 9; object-fit: contain; background: #000; border-radius: 4px }
figcaption > * { display: block; font-variant-numeric: tabular-nums }
small { opacity: 0.75 }
</style>
"""


def write(pieces: Sequence[Piece], title: str, file: Path) -> list[str]:
    if len(pieces) > MAX_PICTURES:
        raise ShotseekError(
            f"A contact sheet holds {MAX_PICTURES:,} pictures, not {len(pieces):,}. "
            "Export fewer clips, or a table."
        )
    pool = ThreadPoolExecutor(core_count())
    try:
        with file.open("w", encoding="utf-8") as page:
            page.write(f"{_HEAD}<title>{_text(title)}</title>\n<h1>{_text(title)}</h1>\n<main>\n")
            page.writelines(pool.map(_figure, pieces, lay_out(pieces).events))
            page.write("</main>\n</html>\n")
    finally:
        pool.shutdown(cancel_futures=True)
    return []


def _text(value: object) -> str:
    return html.escape(writable(value))


def _picture(piece: Piece) -> bytes:
    source = piece.source
    if source.keyframe and (piece.is_keyframe or source.info.is_photo or not source.online):
        return source.keyframe(piece.time)
    for _, frame in frames_between(source.path, piece.time, piece.time, STORED_SIDE):
        return pack(frame)
    raise ShotseekError(f"{source.path} has no frame at {piece.time:g} s. Index it again.")


def _figure(piece: Piece, event: Event) -> str:
    media, path = event.media, piece.source.path
    times = ""
    if not piece.source.info.is_photo:
        first, stop = (media.clock.label(media.origin + at) for at in (event.first, event.stop))
        times = f"{first} to {stop} ({piece.end - piece.start:.1f} s)"
    jpeg = base64.b64encode(_picture(piece)).decode()
    return (
        f'<figure><img src="data:image/jpeg;base64,{jpeg}" alt="A frame of {_text(path.name)}">'
        f"<figcaption><b>{_text(path.name)}</b><span>{times}</span>"
        f"<span>{_text(piece.caption)}</span><small>{_text(path.parent)}</small></figcaption>"
        "</figure>\n"
    )
