"""Quick ways to tell that a file is the one seen before, without decoding it."""

import hashlib
import os
from dataclasses import dataclass
from typing import Self

STAMP_FIELDS = "size, modified, changed, device, fingerprint"
"""The catalogue's columns for a stamp."""

_SAMPLES = 8
_SAMPLE_BYTES = 16_384
_DIGEST_BYTES = 8


@dataclass(frozen=True)
class Stamp:
    size: int
    modified: int
    changed: int
    device: str
    fingerprint: bytes

    @classmethod
    def of(cls, path: str | bytes | os.PathLike[str]) -> Self:
        with open(path, "rb", buffering=0) as file:
            stat = os.fstat(file.fileno())
            last = max(stat.st_size - _SAMPLE_BYTES, 0)
            samples = []
            for number in range(_SAMPLES):
                file.seek(last * number // (_SAMPLES - 1))
                samples.append(file.read(_SAMPLE_BYTES))
        fingerprint = _digest(samples[0]) + _digest(b"".join(samples))
        return cls(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, str(stat.st_dev), fingerprint)

    def begins_like(self, other: Self) -> bool:
        return self.fingerprint[:_DIGEST_BYTES] == other.fingerprint[:_DIGEST_BYTES]

    def is_at(self, path: bytes) -> bool:
        """Whether `path` can be read now, and still holds this file."""
        try:
            stat = os.stat(path)
            if stat.st_size != self.size:
                return False
            if (stat.st_mtime_ns, stat.st_ctime_ns) == (self.modified, self.changed):
                return True
            return self.of(path).fingerprint == self.fingerprint
        except OSError:
            return False


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_DIGEST_BYTES]
