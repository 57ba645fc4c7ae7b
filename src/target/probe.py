"""What the installed ONNX Runtime does not list, and shows when it is given a model of one node."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import onnx
import onnxruntime
from onnx import helper
from onnxruntime.capi import _pybind_state

KERNEL_DOMAINS = {"", "ai.onnx.ml", "com.microsoft"}
ELEMENTS = {f"tensor({name.lower()})": number for name, number in onnx.TensorProto.DataType.items()}
USUAL_TYPES = ["tensor(float)", "tensor(int64)", "tensor(int32)"]
USUAL_OPSET = 17
BEYOND_ANY_VERSION = 100
SOME_ATTRIBUTES = {"INT": 1, "INTS": [1], "FLOAT": 1.0, "FLOATS": [1.0]}
NoKernel = _pybind_state.NotImplemented
REFUSALS: tuple[type[Exception], ...] = (
    NoKernel,
    _pybind_state.Fail,
    _pybind_state.InvalidArgument,
    _pybind_state.InvalidGraph,
    _pybind_state.RuntimeException,
)


@dataclass(frozen=True)
class Operand:
    """The first input or output of one type variable."""

    is_output: bool
    index: int
    name: str
    variable: str
    allowed: frozenset[str]


def refusal(model: onnx.ModelProto) -> Exception | None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except REFUSALS as error:
        return error
    return None


def stamp(graph: onnx.GraphProto, domain: str, opset: int, ir_version: int = 10) -> onnx.ModelProto:
    imports = [helper.make_opsetid(*entry) for entry in {"": USUAL_OPSET, domain: opset}.items()]
    return helper.make_model(graph, ir_version=ir_version, opset_imports=imports)


def takes_stamp(domain: str, opset: int, ir_version: int = 10) -> bool:
    graph = onnx.parser.parse_graph("g (float x) => (float y) { y = Neg(x) }")
    return not refusal(stamp(graph, domain, opset, ir_version))


def newest_ir_version() -> int:
    return max(v for v in range(BEYOND_ANY_VERSION) if takes_stamp("", USUAL_OPSET, v))


def newest_opsets() -> dict[str, int]:
    """Of each domain on which the runtime sets a limit."""
    known = [*_pybind_state.get_all_operator_schema(), *onnx.defs.get_all_schemas()]
    domains = {schema.domain for schema in known} | {"ai.onnx.training"}
    return {
        domain: max(v for v in range(1, BEYOND_ANY_VERSION) if takes_stamp(domain, v))
        for domain in sorted(domains)
        if not takes_stamp(domain, BEYOND_ANY_VERSION)
    }


def schemas(newest: dict[str, int]) -> Iterator[tuple[Any, range]]:
    """Each version of each operator, sorted by name, with the opsets in which it is in force."""
    known = [s for s in _pybind_state.get_all_operator_schema() if s.domain in KERNEL_DOMAINS]
    known.sort(key=lambda schema: (schema.name, schema.domain, schema.since_version))
    for (_, domain), group in groupby(known, lambda schema: (schema.name, schema.domain)):
        versions = list(group)
        ends = [*(schema.since_version for schema in versions[1:]), newest[domain] + 1]
        for schema, end in zip(versions, ends, strict=True):
            if not schema.deprecated and schema.since_version < end:
                yield schema, range(schema.since_version, end)


def operands(schema: Any) -> list[Operand]:
    found: dict[str, Operand] = {}
    for is_output, formals in (False, schema.inputs), (True, schema.outputs):
        for index, formal in enumerate(formals):
            allowed = frozenset(formal.types) & frozenset(ELEMENTS)
            if allowed and (formal.typeStr not in ELEMENTS or not found):
                operand = Operand(is_output, index, formal.name, formal.typeStr, allowed)
                found.setdefault(formal.typeStr, operand)
    return list(found.values())


def onnx_schema(schema: Any) -> Any:
    key = schema.name, schema.since_version, schema.domain
    return onnx.defs.get_schema(*key) if onnx.defs.has(*key) else None


def has_body(schema: Any, opset: int) -> bool:
    """Whether ONNX spells the operator out in others, which the runtime then runs in its place."""
    own = onnx_schema(schema)
    return own is not None and any(
        first <= opset
        for first in [*own.function_opset_versions, *own.context_dependent_function_opset_versions]
    )


def may_have_body(schema: Any) -> bool:
    """The runtime does not say which of its own operators have one."""
    return schema.domain == "com.microsoft" or has_body(schema, BEYOND_ANY_VERSION)


def body_mode(schema: Any) -> tuple[str, str] | None:
    """An attribute that chooses among bodies, and its default, with which the trials are made."""
    own = onnx_schema(schema)
    for name, attribute in own.attributes.items() if own.has_context_dependent_function else []:
        if attribute.default_value.s:
            return name, attribute.default_value.s.decode()
    return None


def one_node(schema: Any, opset: int, types: dict[str, str], rank: int | None) -> onnx.ModelProto:
    """With the inputs that it requires, and those of the variables in `types`."""
    names, inputs = [], []
    for formal in schema.inputs:
        is_wanted = formal.option.name != "Optional" or formal.typeStr in types
        names.append(formal.name if is_wanted else "")
        usual = next((t for t in USUAL_TYPES if t in formal.types), min(formal.types))
        element = ELEMENTS.get(types.get(formal.typeStr, usual), 0)
        if is_wanted:
            shape = None if rank is None else [2] * rank
            inputs.append(helper.make_tensor_value_info(formal.name, element, shape))
    results = [f"y{i}" for i, f in enumerate(schema.outputs) if not i or f.option.name == "Single"]
    node = helper.make_node(schema.name, names, results, domain=schema.domain)
    for name, attribute in schema.attributes.items():
        if attribute.required and attribute.type.name in SOME_ATTRIBUTES:
            node.attribute.append(helper.make_attribute(name, SOME_ATTRIBUTES[attribute.type.name]))
    outputs = [onnx.ValueInfoProto(name=name) for name in results]
    return stamp(helper.make_graph([node], "g", inputs, outputs), schema.domain, opset)


def try_types(
    schema: Any, opset: int, operand: Operand, names: frozenset[str]
) -> Iterator[tuple[str, bool]]:
    """Whether the node loads with each, provided that with the usual types it is spelled out."""
    for rank in (None, 4) if names and not operand.is_output else ():
        error = refusal(one_node(schema, opset, {}, rank))
        if not error or (isinstance(error, NoKernel) and f" {schema.name}(" not in str(error)):
            for name in names:
                error = refusal(one_node(schema, opset, {operand.variable: name}, rank))
                if not error or isinstance(error, NoKernel):
                    yield name, not error
            return
