"""The tools' JSON as typed attributes. The man pages say what each field means."""

from __future__ import annotations

import base64
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ._record import Record, Rows, Tabular


class Fix(Record):
    safe: bool
    description: str


class Finding(Record):
    rule: str
    severity: str
    graph: str | None
    node: str | None
    tensor: str | None
    message: str
    details: list[str]
    consequence: str | None
    help: str | None
    commands: list[str]
    fix: Fix | None


class Findings(Tabular, list[Finding]):
    def _rows(self) -> Rows:
        if not self:
            yield "no findings", ""
        for finding in self:
            yield f"{finding.severity}[{finding.rule}]", finding.message


class Port(Record):
    name: str
    type: str | None
    shape: list[int | str | None] | None


class NodeShapes(Record):
    node: str
    operator: str
    graph: str
    multiply_adds: int | str | None
    outputs: list[Port]


class Cost(Record):
    parameters: int
    parameter_bytes: int
    multiply_adds: int
    peak_activation_bytes: int
    complete: bool


class Shapes(Tabular, Record):
    inputs: list[Port]
    outputs: list[Port]
    nodes: list[NodeShapes]
    cost: Cost
    conditions: list[Record]
    conflicts: list[Record]
    check: Record | None

    def _rows(self) -> Rows:
        for label, ports in (("input", self.inputs), ("output", self.outputs)):
            for port in ports:
                yield label, f"{port.name}: {port.type} {port.shape}"
        yield "parameters", f"{self.cost.parameters:,}"
        yield "multiply-adds", f"{'' if self.cost.complete else 'over '}{self.cost.multiply_adds:,}"
        if self.conflicts:
            yield "conflicts", str(len(self.conflicts))


class Census(Record):
    nodes: int
    initializers: int
    bytes: int


class Change(Record):
    message: str


class Verification(Record):
    passed: bool
    samples: int
    largest_difference: float
    mismatch: str | None


class Written(Record):
    model: str | None


class Pruning(Tabular, Record):
    before: Census
    after: Census
    changes: list[Change]
    warnings: list[str]
    verification: Verification | None
    written: Written

    def _rows(self) -> Rows:
        yield "wrote", self.written.model or "nothing"
        yield "nodes", f"{self.after.nodes}, from {self.before.nodes}"
        yield "size", _size(self.after.bytes, self.before.bytes)
        for name, count in Counter(change.json["pass"] for change in self.changes).items():
            yield name, f"{count} changed"
        if check := self.verification:
            outcome = "passed" if check.passed else check.mismatch or "not passed"
            yield "verification", f"{outcome}, on {check.samples} samples"


class Score(Record):
    metric: str
    outputs: list[str]
    value: float | None
    evidence: int


class Fidelity(Record):
    value: float | None
    interval: list[float] | None
    minimum: float
    passed: bool
    outcome: str
    reason: str | None
    advice: str | None
    notes: list[str]
    scores: list[Score] | None
    samples: int

    def _rows(self) -> Rows:
        yield "outcome", ": ".join(filter(None, (self.outcome, self.reason)))
        if self.advice:
            yield "help", self.advice
        if self.value is not None:
            spread = " ({:.3f} to {:.3f})".format(*self.interval) if self.interval else ""
            yield "fidelity", f"{self.value:.3f}{spread} on {self.samples} samples"
        if self.minimum:
            yield "minimum", f"{self.minimum:g}"
        for score in self.scores or []:
            if score.value is not None:
                yield score.metric, f"{score.value:.3f} for {', '.join(score.outputs)}"


class Bytes(Record):
    float: int
    quantized: int


class Latency(Record):
    quantized: float
    float: float


class FloatNode(Record):
    node: str
    op_type: str
    reason: str
    message: str


class Quantization(Tabular, Record):
    output: str | None
    statistics: str | None
    calibration_samples: int
    target: str
    form: str
    activations: str
    bytes: Bytes
    fidelity: Fidelity
    latency_ms: Latency | None
    integer_share: float
    float_nodes: list[FloatNode]
    warnings: list[str]

    def _rows(self) -> Rows:
        yield "wrote", self.output or self.statistics or "nothing"
        if self.fidelity:
            yield from self.fidelity._rows()
        if self.bytes:
            yield "form", f"{self.form} for {self.target}"
            yield "size", _size(self.bytes.quantized, self.bytes.float)
            yield "on integers", f"{self.integer_share:.0%} of the multiply-adds"
        if self.latency_ms:
            yield "latency", _latency(self.latency_ms.quantized, self.latency_ms.float)


class ComparedModel(Record):
    path: str
    bytes: int
    latency_ms: float | None
    map50: float | None
    map50_95: float | None


class OutputError(Record):
    output: str
    part: str | None
    relative_error: float
    sqnr_db: float
    largest_difference: float
    cosine: float


class Comparison(Tabular, Record):
    a: ComparedModel
    b: ComparedModel
    fidelity: Fidelity
    outputs: list[OutputError]
    layers: Record | None

    def _rows(self) -> Rows:
        yield from self.fidelity._rows()
        if self.a.map50_95 is not None and self.b.map50_95 is not None:
            yield "mAP50-95", f"{self.b.map50_95:.3f}, from {self.a.map50_95:.3f}"
        yield "size", _size(self.b.bytes, self.a.bytes)
        if self.a.latency_ms and self.b.latency_ms:
            yield "latency", _latency(self.b.latency_ms, self.a.latency_ms)


class TensorSummary(Record):
    name: str
    type: str | None
    shape: list[int] | None
    min: float | None
    max: float | None
    nans: int
    infinities: int

    def _text(self) -> str:
        span = "" if self.min is None else f", {self.min:.4g} to {self.max:.4g}"
        return f"{self.name}: {self.type} {self.shape}{span}"


class Fault(Record):
    kind: str
    message: str
    sample: str | None
    node: str | None
    operator: str | None
    inputs: list[TensorSummary]


class KernelTime(Record):
    operator: str
    kind: str
    ms: float
    node: str | None
    count: int | None


class Profile(Record):
    total_ms: float
    float_ms: float
    integer_ms: float
    conversion_ms: float
    layout_ms: float
    operators: list[KernelTime]
    nodes: list[KernelTime]


class Run(Tabular, Record):
    samples: int
    outputs: list[TensorSummary]
    tensors: list[TensorSummary]
    saved: list[str]
    fault: Fault | None
    profile: Profile | None
    commands: list[str]

    def _rows(self) -> Rows:
        for label, tensors in (("output", self.outputs), ("tensor", self.tensors)):
            for tensor in tensors:
                yield label, tensor._text()
        if self.profile:
            for kernel in self.profile.operators:
                yield kernel.operator, f"{kernel.ms:.3g} ms, {kernel.kind}"
        if not self.fault:
            yield "fault", f"none, on {self.samples} samples"
            return
        yield "fault", f"{self.fault.kind}: {self.fault.message}"
        if self.fault.node:
            yield "begins at", f"{self.fault.operator} {self.fault.node}"
        for tensor in self.fault.inputs:
            yield "which reads", tensor._text()


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    format: str
    path: Path | None

    def _repr_html_(self) -> str | None:
        kind = {"svg": "svg+xml", "png": "png"}.get(self.format)
        encoded = base64.b64encode(self.data).decode()
        return kind and f'<img src="data:image/{kind};base64,{encoded}" alt="A diagram">'


def _size(after: int, before: int) -> str:
    return f"{after / 1e6:,.2f} MB, from {before / 1e6:,.2f} MB"


def _latency(after: float, before: float) -> str:
    return f"{after:.3g} ms, from {before:.3g} ms"
