"""The two networks in torch, for training and for export to ONNX."""
