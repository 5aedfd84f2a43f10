"""Shows indexing as it goes: a bar on a terminal, an occasional line elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shotseek.cli.output import counted, say
from shotseek.values.reports import Progress

_LINE_SECONDS = 10
_MODEL = "Getting the model ready. This happens once, and may download about 800 MB."


def _describe(progress: Progress) -> str:
    parts = []
    if progress.stage == "looking":
        return f"Looking for videos: {counted(progress.files_total, 'file')} so far"
    if progress.stage == "fitting":
        parts.append("Describing regions")
    elif progress.files_total:
        parts.append(f"{progress.files_done:,}/{counted(progress.files_total, 'file')}")
        parts += [counted(progress.moments, "moment"), f"{progress.speed:.1f}x real time"]
    else:
        parts.append("Describing stored keyframes")
    if progress.seconds_left is not None:
        minutes, seconds = divmod(round(progress.seconds_left), 60)
        parts.append(f"{minutes // 60}:{minutes % 60:02}:{seconds:02} left")
    return ", ".join(parts)


@contextmanager
def shown_progress() -> Iterator[Callable[[Progress], None]]:
    with (_bar if sys.stderr.isatty() else _lines)() as show:
        warned = False

        def listen(progress: Progress) -> None:
            nonlocal warned
            if progress.stage != "model":
                show(progress)
            elif not warned:
                warned = True
                say(_MODEL)

        yield listen


@contextmanager
def _lines() -> Iterator[Callable[[Progress], None]]:
    last = time.monotonic()

    def show(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last > _LINE_SECONDS:
            last = time.monotonic()
            say(f"{progress.fraction:4.0%} {_describe(progress)}")

    yield show


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.BarColumn(20), rich.TaskProgressColumn(), "{task.description}")
    bar = rich.Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("")

    def show(progress: Progress) -> None:
        # Not before it has something to say: the model's download draws a bar of its own.
        if progress.stage != "looking" or progress.files_total:
            bar.update(task, total=1, completed=progress.fraction, description=_describe(progress))
            bar.start()

    try:
        yield show
    finally:
        bar.stop()
