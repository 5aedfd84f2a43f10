"""SigLIP's image tower through `transformers`, on a folder of pictures, as a whole process."""

import sys
from pathlib import Path

import torch
from PIL import Image
from transformers import SiglipImageProcessorPil, SiglipVisionModel

NAME = "google/siglip-base-patch16-224"
BATCH = 16

processor = SiglipImageProcessorPil()
model = SiglipVisionModel.from_pretrained(NAME, local_files_only=True).eval()
paths = sorted(Path(sys.argv[1]).iterdir())
with torch.inference_mode():
    for first in range(0, len(paths), BATCH):
        pictures = [Image.open(path).convert("RGB") for path in paths[first : first + BATCH]]
        model(**processor(images=pictures, return_tensors="pt"))
