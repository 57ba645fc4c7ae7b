"""A function for each tool."""

from __future__ import annotations

from pathlib import Path
from typing import Any, TypeVar

from ._errors import FidelityError
from ._inputs import Data, FilePath, Model
from ._results import (
    Comparison,
    Finding,
    Findings,
    Picture,
    Pruning,
    Quantization,
    Run,
    Shapes,
)
from ._tool import Answer, run_tool, scratch_folder

Checked = TypeVar("Checked", Quantization, Comparison, Pruning)


def lint(model: Model, **options: Any) -> Findings:
    """What will break a quantizer or a runtime, from the graph alone. See onnx-lint(1)."""
    (linted,) = run_tool("onnx-lint", [model], options).fields["models"]
    return Findings(map(Finding, linted["findings"]))


def shapes(model: Model, **options: Any) -> Shapes:
    """The types and shapes of a model's tensors, and its cost. See onnx-shapes(1)."""
    return Shapes(run_tool("onnx-shapes", [model], options).fields)


def prune(model: Model, output: FilePath | None = None, **options: Any) -> Pruning:
    """Repairs and simplifies a model. See onnx-prune(1).

    With `verify=True`, raises FidelityError if the outputs changed.
    """
    return _checked(Pruning, run_tool("onnx-prune", [model], {"output": output, **options}))


def quantize(
    model: Model, output: FilePath | None = None, *, data: Data | None = None, **options: Any
) -> Quantization:
    """Quantizes a model, and raises FidelityError if it no longer does its job. See onnx-quant(1).

    `data` is a path, an iterable of arrays or of dicts of them, or a CalibrationDataReader.
    """
    options = {"output": output, "data": data, **options}
    return _checked(Quantization, run_tool("onnx-quant", [model], options))


def diff(a: Model, b: Model, *, data: Data | None = None, **options: Any) -> Comparison:
    """Measures how well `b` does the job of `a`. See onnx-diff(1).

    Raises FidelityError only for a `min_fidelity` or `max_map_drop` that is given and missed.
    """
    return _checked(Comparison, run_tool("onnx-diff", [a, b], {"data": data, **options}))


def run(model: Model, *, data: Data | None = None, **options: Any) -> Run:
    """Runs a model. A NaN, an error or a crash is the result's `fault`. See onnx-run(1)."""
    return Run(run_tool("onnx-run", [model], {"data": data, **options}).fields)


def draw(model: Model, output: FilePath | None = None, **options: Any) -> Picture:
    """Draws a model, a part of it or a finding; a notebook shows the result. See onnx-dot(1)."""
    with scratch_folder() as scratch:
        path = Path(output or scratch / "picture.svg")
        run_tool("onnx-dot", [model], {"output": path, **options})
        return Picture(path.read_bytes(), path.suffix[1:].lower(), path if output else None)


def _checked(kind: type[Checked], answer: Answer) -> Checked:
    result = kind(answer.fields)
    if not answer.is_fine:
        raise FidelityError(result)
    return result
