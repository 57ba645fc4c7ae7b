- id: onnx-lint
  name: onnx-lint
  description: Find what in an ONNX model will break or ruin its quantization.
  entry: onnx-lint
  language: system
  files: \.onnx$
