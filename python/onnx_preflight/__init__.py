"""Examine, repair and quantize ONNX models, and measure the result.

Each function runs the command-line tool of the same job. Its keywords are that tool's options:
`min_fidelity=0.95` is `--min-fidelity 0.95`.
"""

from ._api import diff, draw, lint, prune, quantize, run, shapes
from ._errors import Error, FidelityError
from ._results import (
    Comparison,
    Fault,
    Fidelity,
    Finding,
    Findings,
    Picture,
    Pruning,
    Quantization,
    Run,
    Score,
    Shapes,
)

__all__ = [
    "Comparison",
    "Error",
    "Fault",
    "Fidelity",
    "FidelityError",
    "Finding",
    "Findings",
    "Picture",
    "Pruning",
    "Quantization",
    "Run",
    "Score",
    "Shapes",
    "diff",
    "draw",
    "lint",
    "prune",
    "quantize",
    "run",
    "shapes",
]
