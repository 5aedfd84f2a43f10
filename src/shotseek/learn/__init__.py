"""Learning from arrays. Names load on first use, so that light modules need no scikit-learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shotseek.learn.baselines.frames import FrameSVM as FrameSVM
    from shotseek.learn.baselines.frames import TransductiveSVM as TransductiveSVM
    from shotseek.learn.baselines.manifold import SmlStandIn as SmlStandIn
    from shotseek.learn.baselines.mean_frame import MeanFrameLogistic as MeanFrameLogistic
    from shotseek.learn.baselines.sets import MiGraph as MiGraph
    from shotseek.learn.baselines.sets import MimlSvmPlus as MimlSvmPlus
    from shotseek.learn.class_to_bag import ClassToBag as ClassToBag
    from shotseek.learn.concepts import NeighbourConcepts as NeighbourConcepts
    from shotseek.learn.dictionary import VisualDictionary as VisualDictionary
    from shotseek.learn.feedback import rocchio as rocchio
    from shotseek.learn.lsa import LatentSpace as LatentSpace
    from shotseek.learn.metrics import Measures as Measures
    from shotseek.learn.metrics import measure as measure
    from shotseek.learn.metrics import one_error as one_error
    from shotseek.learn.projection import best_projection_size as best_projection_size
    from shotseek.learn.projection import incremental_cosines as incremental_cosines
    from shotseek.learn.projection import mean_precision as mean_precision
    from shotseek.learn.projection import similarity as similarity
    from shotseek.learn.tagger.classifier import BagClassifier as BagClassifier

_MODULES = {
    "BagClassifier": "tagger.classifier",
    "ClassToBag": "class_to_bag",
    "FrameSVM": "baselines.frames",
    "LatentSpace": "lsa",
    "MeanFrameLogistic": "baselines.mean_frame",
    "Measures": "metrics",
    "MiGraph": "baselines.sets",
    "MimlSvmPlus": "baselines.sets",
    "NeighbourConcepts": "concepts",
    "SmlStandIn": "baselines.manifold",
    "TransductiveSVM": "baselines.frames",
    "VisualDictionary": "dictionary",
    "best_projection_size": "projection",
    "incremental_cosines": "projection",
    "mean_precision": "projection",
    "measure": "metrics",
    "one_error": "metrics",
    "rocchio": "feedback",
    "similarity": "projection",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
