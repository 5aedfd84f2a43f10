"""Learning from arrays. Names load on first use, so that light modules need no scikit-learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shotseek.learn.tagger.classifier import BagClassifier as BagClassifier

_MODULES = {
    "BagClassifier": "tagger.classifier",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
