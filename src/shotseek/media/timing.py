"""Believable times from the timestamps that files carry."""

from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Times: TypeAlias = NDArray[np.float64]

ABSENT = -(2**63)
"""Stands for a timestamp or position that a packet lacks."""

# Broadcast and disc streams restart their clocks. No real pause in one is this long.
_LONGEST_PAUSE = 10.0
_LONGEST_FRAME = 3600.0
_USUAL_RATES = (
    *(Fraction(rate) for rate in (8, 10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120, 240)),
    *(Fraction(rate * 1000, 1001) for rate in (15, 24, 30, 48, 60, 120)),
)


def presentation_times(
    packets: NDArray[Any], unit: Fraction, period: Fraction, *, ordered: bool, may_jump: bool
) -> tuple[Times, float]:
    """When each packet is shown, from any origin, and how long the last frame lasts."""
    pts, dts = (np.where(packets[n] == ABSENT, np.nan, packets[n]) for n in ("pts", "dts"))
    pts, dts = pts * float(unit), dts * float(unit)
    starts = _filled(pts if ordered else dts, float(period))
    if may_jump:
        clock = _filled(dts, float(period))
        steps = np.diff(clock, prepend=clock[0])
        jumped = (steps < -float(period) / 2) | (steps > _LONGEST_PAUSE)
        starts -= np.cumsum(np.where(jumped, steps - float(period), 0))
    shown = np.flatnonzero(packets["shown"])
    if len(shown) < 2:
        stated = float(packets["duration"][0] * unit)
        return starts, stated if 0.002 < stated < _LONGEST_FRAME else float(period)
    usual = float(np.median(np.diff(np.sort(starts[shown]))))
    if usual <= 0:
        return np.arange(len(packets), dtype=np.float64) * float(period), float(period)
    stated = float(packets["duration"][shown[starts[shown].argmax()]]) * float(unit)
    return starts, stated if usual / 8 < stated < _LONGEST_FRAME else usual


def true_rate(times: Times, stated: Fraction) -> Fraction:
    """The stated rate if the frames bear it out, else the usual rate nearest to theirs."""
    steps = np.sort(np.diff(times))
    middle = steps[len(steps) // 2]
    # A mean, because clocks that count milliseconds round each step.
    step = float(steps[np.abs(steps - middle) <= middle / 2].mean())
    measured = 1 / step if step else float(stated)
    if abs(measured / stated - 1) < 0.01:
        return stated if stated.denominator <= 1001 else _nearest_usual(float(stated))
    # Screen recordings and phones in poor light keep no rate, and editors want a plain one.
    return _nearest_usual(round(measured) if measured > 5 and steps[-1] > 1.5 * step else measured)


def _nearest_usual(rate: float) -> Fraction:
    nearest = min(_USUAL_RATES, key=lambda usual: abs(usual - rate))
    if abs(nearest / rate - 1) < 0.035:
        return nearest
    return Fraction(rate).limit_denominator(1001) or Fraction(1, 1001)


def _filled(times: Times, period: float) -> Times:
    """Missing times follow the last known one, a frame apart."""
    rows = np.arange(len(times))
    known = ~np.isnan(times)
    if not known.any():
        return np.asarray(rows * period, np.float64)
    last_known = np.maximum.accumulate(np.where(known, rows, known.argmax()))
    return np.asarray(times[last_known] + (rows - last_known) * period)
