"""SigLIP's two towers, in 8 bits on ONNX Runtime."""

import os

# Both libraries read these when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
