"""What a file's name says that it holds. Suffixes are lower case, with the dot."""


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


VIDEO_SUFFIXES = _suffixes(
    "264 265 3g2 3gp asf avi dav dif divx dv f4v flv gif gxf h264 h265 hevc ivf m1v m2t m2ts m2v "
    "m4v mjpeg mjpg mk3d mkv mod mov mp4 mpe mpeg mpg mts mxf nut ogm ogv qt rm rmvb tod trp ts "
    "vob vro webm wmv wtv y4m"
)
PHOTO_SUFFIXES = _suffixes("avif bmp heic heif hif jpe jpeg jpg png tif tiff webp")
AUDIO_SUFFIXES = _suffixes("aac ac3 aif aiff amr caf flac m4a m4b mka mp3 oga ogg opus wav wma")
UNDECODABLE_SUFFIXES = _suffixes("ari arx braw crm nev r3d")
"""Camera raw formats that need their maker's own software."""
