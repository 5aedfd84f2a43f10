"""Block matching: how much of one frame's structure no motion finds in another."""

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel
from shotseek.vision.looks import COLUMNS, ROWS, halved

_BLOCK = 8
_NEAR = 2
"""How far a block may move on its own."""
_FAR_DOWN, _FAR_RIGHT = 5, 7
"""How far the whole picture may move, in steps of two pixels."""
_PAD = 2 * _FAR_RIGHT + _NEAR
# Blank pictures hold only noise. This much energy that always matches makes them alike.
_BLANK_ENERGY = 30.0 * ROWS * COLUMNS
_SETTLED = 0.1
"""No search is worth its time below this mismatch."""


@fast_kernel
def mismatch(old: NDArray[np.int8], new: NDArray[np.int8]) -> float:
    """0 for one picture, about 0.6 for unrelated ones, and 1 against a blank.

    Each block is matched near its own place, and near where the whole picture went.
    """
    before = np.empty((ROWS, COLUMNS), np.float32)
    after = np.zeros((ROWS + 2 * _PAD, COLUMNS + 2 * _PAD), np.float32)
    for y in range(ROWS):
        for x in range(COLUMNS):
            before[y, x], after[y + _PAD, x + _PAD] = old[y, x], new[y, x]
    blocks = ROWS // _BLOCK * (COLUMNS // _BLOCK)
    least, energies = np.empty(blocks, np.float32), np.empty(blocks, np.float32)
    _match_blocks(before, after, _PAD, _PAD, least, energies)
    unexplained = _weighted(least, energies)
    if unexplained < _SETTLED:
        return unexplained
    down, right = _camera_shift(halved(before), halved(after))
    errors, unused = np.empty(blocks, np.float32), np.empty(blocks, np.float32)
    for dy in range(-_PAD, _PAD + 1):
        for dx in range(-_PAD, _PAD + 1):
            if max(abs(dy), abs(dx)) <= _NEAR or max(abs(dy - down), abs(dx - right)) <= _NEAR:
                _match_blocks(before, after, _PAD + dy, _PAD + dx, errors, unused)
                for block in range(blocks):
                    least[block] = min(least[block], errors[block], np.float32(1))
    return _weighted(least, energies)


@fast_kernel
def _weighted(errors: Floats, energies: Floats) -> float:
    error, energy = 0.0, _BLANK_ENERGY
    for block in range(len(errors)):
        error += errors[block] * energies[block]
        energy += energies[block]
    return error / energy


@fast_kernel
def _camera_shift(before: Floats, after: Floats) -> tuple[int, int]:
    """The best of all shifts, from pictures of half the size."""
    stride = after.shape[1]
    # With rows of equal length, each shift is one long product.
    still, moving = np.zeros(ROWS // 2 * stride, np.float32), after.reshape(after.size)
    for y in range(ROWS // 2):
        for x in range(COLUMNS // 2):
            still[y * stride + x] = before[y, x]
    best, shift = np.float32(0), (0, 0)
    for dy in range(-_FAR_DOWN, _FAR_DOWN + 1):
        for dx in range(-_FAR_RIGHT, _FAR_RIGHT + 1):
            moved = moving[(_PAD // 2 + dy) * stride + _PAD // 2 + dx :]
            agreement = np.float32(0)
            for at in range(len(still)):
                agreement += still[at] * moved[at]
            if agreement > best:
                best, shift = agreement, (2 * dy, 2 * dx)
    return shift


@fast_kernel
def _match_blocks(
    before: Floats, after: Floats, top: int, left: int, errors: Floats, energies: Floats
) -> None:
    """Each block's squared difference at one shift, as a share of its energy."""
    moving, stride = after.reshape(after.size), after.shape[1]
    products, squares = np.empty(COLUMNS, np.float32), np.empty(COLUMNS, np.float32)
    for row in range(ROWS // _BLOCK):
        moved = moving[(top + row * _BLOCK) * stride + left :]
        for x in range(COLUMNS):
            product, square = np.float32(0), np.float32(0)
            for y in range(_BLOCK):
                old, new = before[row * _BLOCK + y, x], moved[y * (COLUMNS + 2 * _PAD) + x]
                product += old * new
                square += old * old + new * new
            products[x], squares[x] = product, square
        for column in range(COLUMNS // _BLOCK):
            product, energy = np.float32(0), np.float32(1)
            for x in range(_BLOCK):
                product += products[column * _BLOCK + x]
                energy += squares[column * _BLOCK + x]
            block = row * (COLUMNS // _BLOCK) + column
            errors[block], energies[block] = 1 - np.float32(2) * product / energy, energy
