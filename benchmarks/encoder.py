"""The image encoder beside `transformers` on PyTorch, on the same cores.

    python benchmarks/encoder.py [--rounds N] [--pictures N]
    python benchmarks/encoder.py --accuracy DATA

The sides take turns, and each round gives one ratio. `--accuracy` compares what they retrieve
instead, from DATA/captions and DATA/objects, and takes some minutes.
"""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
import transformers
from skimage import data

from shotseek.arrays import unit
from shotseek.describe.meaning import Meaning
from shotseek.encoder import weights
from shotseek.encoder.siglip import Encoder
from shotseek.evaluate.captions import read_captions
from shotseek.evaluate.object_search import read_boxes
from shotseek.media.frames import frame_at
from shotseek.media.info import read_info
from shotseek.media.stills import pack, read_still, unpack

PHOTOS = (data.astronaut, data.chelsea, data.coffee, data.rocket, data.immunohistochemistry)
BATCH = 8


class Peer:
    def __init__(self, folder):
        self._model = transformers.SiglipModel.from_pretrained(folder)
        self._processor = transformers.SiglipImageProcessorPil()
        self._tokenizer = transformers.SiglipTokenizer(str(folder / weights.VOCABULARY))

    @torch.inference_mode()
    def pictures(self, pictures):
        pixels = self._processor(pictures, return_tensors="pt").pixel_values
        outputs = [self._model.vision_model(batch).pooler_output for batch in pixels.split(BATCH)]
        return unit(torch.cat(outputs).numpy())

    @torch.inference_mode()
    def texts(self, texts):
        ids = self._tokenizer(texts, padding="max_length", truncation=True, return_tensors="pt")
        return unit(self._model.text_model(ids.input_ids).pooler_output.numpy())


class Ours:
    def __init__(self, encoder):
        self._describe, self.texts = Meaning(encoder), encoder.texts

    def pictures(self, pictures):
        """As indexing does it: one thread for each core, and every stored column."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            described = pool.map(self._describe, ([picture] for picture in pictures))
            return np.concatenate([columns["meaning"] for columns in described])


def photographs(count):
    """Crops that all differ, as they would be stored."""
    return [unpack(pack(PHOTOS[n % len(PHOTOS)]()[n:, n:])) for n in range(count)]


def seconds(side, pictures):
    began = time.perf_counter()
    side.pictures(pictures)
    return time.perf_counter() - began


def compare_speed(peer, pictures, rounds):
    ours = Ours(Encoder.load())
    reference, vectors = peer.pictures(pictures), ours.pictures(pictures)
    times = np.array([[seconds(side, pictures) for side in (peer, ours)] for _ in range(rounds)])
    ratios, each = times[:, 0] / times[:, 1], np.median(times, axis=0) * 1000 / len(pictures)
    print(
        f"speed: {np.median(ratios):.1f}x ({ratios.min():.1f} to {ratios.max():.1f}), target 3x; "
        f"{each[1]:.0f} ms a picture against {each[0]:.0f}"
    )
    cosines = np.vecdot(vectors, reference)
    print(f"cosine: {cosines.mean():.3f} (least {cosines.min():.3f}), target 0.98")


def compare_accuracy(peer, root):
    """By plain cosines of whole pictures, so that nothing differs but the encoder."""
    sides = {"shotseek": Ours(Encoder.load()), "transformers": peer}
    captions = read_captions(root / "captions")
    frames = [unpack(pack(frame_at(c.path, read_info(c.path).duration / 2))) for c in captions]
    for name, side in sides.items():
        cosines = side.texts([caption.text for caption in captions]) @ side.pictures(frames).T
        recall = np.mean(cosines.argmax(axis=1) == np.arange(len(captions)))
        print(f"{name}: caption recall at 1, middle frame: {recall:.1%}", flush=True)

    marked = read_boxes(root / "objects")[::2]
    pictures = [read_still(item.path) for item in marked]
    boxes = [item.box for item in marked]
    crops = [p[y : y + h, x : x + w] for p, (x, y, w, h) in zip(pictures, boxes, strict=True)]
    names = np.array([item.name for item in marked])
    for name, side in sides.items():
        cosines = side.pictures(crops) @ side.pictures(pictures).T
        np.fill_diagonal(cosines, -np.inf)
        right = (names[np.argsort(-cosines)] == names[:, None])[:, :-1]
        precisions = right.cumsum(axis=1) / np.arange(1, len(names))
        mean = np.mean(precisions.mean(axis=1, where=right))
        print(f"{name}: object precision, crops against frames: {mean:.1%}", flush=True)
    print("target: within one point of transformers")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pictures", type=int, default=32)
    parser.add_argument("--accuracy", type=Path, metavar="DATA")
    options = parser.parse_args()
    folder = weights.from_hub(print, download=True)
    if options.accuracy:
        compare_accuracy(Peer(folder), options.accuracy)
    else:
        torch.set_num_threads(os.cpu_count())
        compare_speed(Peer(folder), photographs(options.pictures), options.rounds)


if __name__ == "__main__":
    main()
