"""SigLIP on ONNX Runtime."""
