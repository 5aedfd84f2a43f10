"""SMPTE timecode, as exact counts of frames."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

_BASES = (24, 25, 30, 48, 50, 60, 100, 120)
_NTSC = Fraction(1000, 1001)
TIMECODE_RATES = (*map(Fraction, _BASES), *(base * _NTSC for base in _BASES if base % 25))
# Under half the step from 24 to 23.976. Files state rates such as 2997/100.
_TOLERANCE = 4e-4


def editing_rate(rate: Fraction) -> Fraction:
    """The whole or NTSC rate that a file means, or for a varying rate the nearest usual one."""
    for exact in (Fraction(round(rate)), round(rate / _NTSC) * _NTSC):
        if abs(exact / rate - 1) < _TOLERANCE:
            return exact
    return min(TIMECODE_RATES, key=lambda usual: abs(usual - rate))


def rate_name(rate: Fraction) -> str:
    return f"{round(float(rate), 3):g}"


@dataclass(frozen=True)
class Clock:
    """A way of labelling frames. Drop-frame skips labels, never frames."""

    rate: Fraction
    drop: bool = False

    @classmethod
    def of(cls, rate: Fraction, timecode: str | None) -> Self:
        can_drop = rate.denominator != 1 and round(rate) % 30 == 0
        return cls(rate, can_drop and ";" in (timecode or ""))

    @property
    def base(self) -> int:
        return round(self.rate)

    @property
    def is_ntsc(self) -> bool:
        return self.rate.denominator != 1

    @property
    def day(self) -> int:
        return self._count(24, 0, 0, 0)

    @property
    def _skipped(self) -> int:
        """Labels left out at the start of each minute but every tenth."""
        return self.base // 15 if self.drop else 0

    def frames(self, timecode: str) -> int | None:
        """None if the label counts more frames to a second than this clock has."""
        hours, minutes, seconds, frames = map(int, re.split("[:;]", timecode))
        return self._count(hours, minutes, seconds, frames) if frames < self.base else None

    def _count(self, hours: int, minutes: int, seconds: int, frames: int) -> int:
        minutes += 60 * hours
        labels = (minutes * 60 + seconds) * self.base + frames
        return labels - self._skipped * (minutes - minutes // 10)

    def label(self, frame: int) -> str:
        frame %= self.day
        short_minute = 60 * self.base - self._skipped
        tens, rest = divmod(frame, 10 * short_minute + self._skipped)
        frame += self._skipped * (9 * tens + max(rest - self._skipped, 0) // short_minute)
        seconds, frames = divmod(frame, self.base)
        mark = ";" if self.drop else ":"
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{frames:02}"
