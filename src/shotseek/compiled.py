"""The one way that kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, *, fastmath: bool) -> Function:
    dispatcher: Any = numba.njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
    # Without a writable cache folder each process compiles for itself.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk."""
    return _compile(function, fastmath=False)


def fast_kernel(function: Function) -> Function:
    """A kernel whose float sums may be reordered, and so vectorised. It must see no NaN or inf."""
    return _compile(function, fastmath=True)
