# These run the tools on PATH. Install them first: pip install onnx_preflight-*.whl onnxruntime
- id: onnx-lint
  name: onnx-lint
  description: Find what in an ONNX model will break or ruin its quantization.
  entry: onnx-lint
  language: system
  files: \.onnx$

- id: onnx-diff
  name: onnx-diff
  description: Fail if a quantized model no longer does its job. Name both models and --data in args.
  entry: onnx-diff --min-fidelity 0.9
  language: system
  files: \.onnx$
  pass_filenames: false
