"""Opening a video safely, and naming what went wrong."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel, hwdevices_available
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from shotseek.errors import Damaged, Unreadable, Unsupported, cannot_read
from shotseek.media.suffixes import AUDIO_SUFFIXES, UNDECODABLE_SUFFIXES

MAX_PIXELS = 16384 * 9216

# Playlists and concat scripts are left out: they make FFmpeg open other files and addresses.
_CONTAINERS = (
    "asf,avi,dhav,dv,flv,gif,gxf,h264,hevc,ivf,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,mxf,"
    "nut,ogg,rm,wtv,yuv4mpegpipe"
)
_ONE_FILE_ONLY = {"protocol_whitelist": "file", "format_whitelist": _CONTAINERS}
# Demuxers also answer nonsense in a file with these codes.
_AMBIGUOUS = (errno.EIO, errno.EPERM)


@contextmanager
def open_video(
    path: str | os.PathLike[str], threads: int = 1, device: str | None = None
) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The container and its main video stream. FFmpeg's errors leave as shotseek's own."""
    file = Path(path).absolute()
    try:
        with _open_on(device, file) if device else _open(file) as container:
            stream = _main_stream(file, container)
            stream.cctx.thread_count = threads
            stream.cctx.thread_type = "AUTO"
            stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
            yield container, stream
    except av.FFmpegError as error:
        raise_if_unreadable(file, error)
        raise Damaged(f"{file}: damaged ({error.strerror}). Restore it from a copy.") from error


def raise_if_unreadable(path: Path, error: av.FFmpegError) -> None:
    """Tell a failing drive from a faulty file, by reading the file plainly."""
    if not isinstance(error, OSError):
        return
    if error.errno not in _AMBIGUOUS:
        raise cannot_read(path, error) from error
    try:
        with path.open("rb") as file:
            while file.read(1 << 22):
                pass
    except OSError as plain:
        raise cannot_read(path, plain) from error


def _audio_only(path: Path) -> Unsupported:
    return Unsupported(f"{path}: audio only, with no video. Only pictures are searched.")


def _open(path: Path) -> InputContainer:
    try:
        status = path.stat()
    except OSError as error:
        raise cannot_read(path, error) from error
    if not stat.S_ISREG(status.st_mode):
        raise Unsupported(f"{path}: not a file. Name a video file.")
    if path.suffix.lower() in UNDECODABLE_SUFFIXES:
        raise Unsupported(f"{path}: camera raw, which FFmpeg cannot decode. Index its proxy.")
    if path.suffix.lower() in AUDIO_SUFFIXES:
        raise _audio_only(path)
    if not status.st_size:
        raise Damaged(f"{path}: the file is empty. Copy it again.")
    try:
        return av.open(path, container_options=_ONE_FILE_ONLY)
    except av.error.ArgumentError as error:
        raise Unsupported(
            f"{path}: not in a video format that shotseek reads. Convert it to MP4 or MOV."
        ) from error


def _open_on(device: str, path: Path) -> InputContainer:
    """Codecs that the device lacks are decoded in software."""
    try:
        return av.open(path, container_options=_ONE_FILE_ONLY, hwaccel=HWAccel(device))
    except (av.FFmpegError, ValueError) as error:
        # The fault is not the file's, so it must be tried again.
        raise Unreadable(
            f"{path}: cannot be opened with the hardware decoder {device!r} ({error}). Unset "
            f"SHOTSEEK_DECODER, or name one of: {', '.join(hwdevices_available())}."
        ) from error


def _main_stream(path: Path, container: InputContainer) -> VideoStream:
    videos = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not videos:
        if container.streams.audio:
            raise _audio_only(path)
        raise Damaged(f"{path}: it has no video stream. Restore it from a copy.")
    decodable = [stream for stream in videos if stream.cctx]
    if not decodable:
        raise Unsupported(f"{path}: it uses a codec that FFmpeg cannot decode. Index its proxy.")
    # Motion photos carry a larger track of two frames beside the real one.
    main = max(decodable, key=lambda s: (not 0 < s.frames <= 2, s.cctx.width * s.cctx.height))
    if main.cctx.width * main.cctx.height > MAX_PIXELS:
        raise Unsupported(f"{path}: it has frames larger than 16K. Index a smaller proxy.")
    return main
