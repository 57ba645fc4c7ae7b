"""Write the table of operator signatures.

usage: python generate.py > table.c      (needs the packages onnx and onnxruntime)
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import onnx
import onnxruntime
from onnx.defs import OpSchema
from onnxruntime.capi import _pybind_state

DOMAINS = {
    "": "ONNX",
    "ai.onnx.ml": "ML",
    "ai.onnx.preview": "PREVIEW",
    "ai.onnx.preview.training": "TRAINING",
    "com.microsoft": "MICROSOFT",
    "TRT": "TENSORRT",
    "mmdeploy": "MMDEPLOY",
}
# ONNX Runtime's optimizer puts these in ONNX's own domain.
RUNTIME_EXTRAS = {"LayerNormalization", "SimplifiedLayerNormalization"}
# ONNX Runtime also runs these at opsets before ONNX adopted them.
FORERUNNERS = {"MeanVarianceNormalization", "ThresholdedRelu"}
# Deprecated long after its release, and ONNX Runtime still runs it.
STILL_RUN = {"GroupNormalization"}
# ONNX has forgotten these, and ONNX Runtime runs them until opset 10.
EXPERIMENTS = {"Affine", "Crop", "DynamicSlice", "ImageScaler", "ParametricSoftplus", "Scale"}
EXPERIMENTS |= {"ScaledTanh"}
# Domain, name, inputs and outputs; "?" marks an optional one.
PLUGINS = [
    ("TRT", "BatchedNMSDynamic_TRT", "boxes scores", "count boxes scores classes"),
    ("TRT", "BatchedNMS_TRT", "boxes scores", "count boxes scores classes"),
    ("TRT", "EfficientNMS_TRT", "boxes scores anchors?", "count boxes scores classes"),
    ("mmdeploy", "NMSRotated", "boxes scores", "indices"),
    ("mmdeploy", "TRTBatchedNMS", "boxes scores", "detections labels indices?"),
    ("mmdeploy", "TRTBatchedRotatedNMS", "boxes scores", "detections labels"),
]
ELEMENTS = {f"tensor({name.lower()})": number for name, number in onnx.TensorProto.DataType.items()}
ANY_ELEMENT = sum(1 << number for number in ELEMENTS.values() if number)
KINDS = {1: "FLOAT", 2: "INT", 3: "STRING", 4: "TENSOR", 5: "GRAPH", 6: "FLOATS", 7: "INTS"}
KINDS |= {8: "STRINGS", 9: "TENSORS", 10: "GRAPHS", 11: "TENSOR", 13: "TYPE"}
OPTIONS = ["SINGLE", "OPTIONAL", "VARIADIC"]


@dataclass(frozen=True)
class Signature:
    """Parameters and attributes are held as C initializers."""

    domain: str
    name: str
    since: int
    flags: str
    least: tuple[int, int]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    attributes: tuple[str, ...]


def parameter(name: str, option: str, group: int, elements: int, others: bool) -> str:
    return f'{{"{name}", PARAMETER_{option}, {group}, {{{elements:#x}, {int(others)}}}}}'


def parameters(schema: OpSchema, formals: Iterable[OpSchema.FormalParameter]) -> tuple[str, ...]:
    constraints = {each.type_param_str: each.allowed_type_strs for each in schema.type_constraints}
    rows = []
    for formal in formals:
        # The two packages spell these fields differently.
        is_onnx = hasattr(formal, "type_str")
        label = formal.type_str if is_onnx else formal.typeStr
        is_uniform = formal.is_homogeneous if is_onnx else formal.isHomogeneous
        option = OPTIONS[formal.option.value]
        is_grouped = label in constraints and (is_uniform or option != "VARIADIC")
        group = list(constraints).index(label) + 1 if is_grouped else 0
        types = set(constraints.get(label, [label]))
        elements = sum(1 << ELEMENTS[name] for name in types if name in ELEMENTS)
        rows.append(parameter(formal.name, option, group, elements, not types <= ELEMENTS.keys()))
    return tuple(rows)


def from_schema(schema: OpSchema, is_open: bool) -> Signature:
    is_withdrawn = schema.deprecated and schema.name not in STILL_RUN
    flags = "SIGNATURE_DEPRECATED" if is_withdrawn else "SIGNATURE_OPEN" if is_open else "0"
    attributes = tuple(
        f'{{"{name}", ATTRIBUTE_{KINDS.get(spec.type.value, "OPAQUE")}, {int(spec.required)}}}'
        for name, spec in sorted(schema.attributes.items())
    )
    return Signature(
        schema.domain,
        schema.name,
        schema.since_version,
        flags,
        (schema.min_input, schema.min_output),
        parameters(schema, schema.inputs),
        parameters(schema, schema.outputs),
        attributes,
    )


def untyped(names: str) -> tuple[str, ...]:
    return tuple(
        parameter(name.rstrip("?"), OPTIONS[name.endswith("?")], 0, ANY_ELEMENT, False)
        for name in names.split()
    )


def from_plugin(domain: str, name: str, inputs: str, outputs: str) -> Signature:
    least = (len(inputs.split()) - inputs.count("?"), len(outputs.split()) - outputs.count("?"))
    flags = "SIGNATURE_OPEN"
    return Signature(domain, name, 1, flags, least, untyped(inputs), untyped(outputs), ())


def collect() -> list[Signature]:
    found = [from_schema(schema, False) for schema in onnx.defs.get_all_schemas_with_history()]
    for schema in _pybind_state.get_all_operator_schema():
        is_first = not schema.domain and schema.since_version == 1
        if (is_first and schema.name in RUNTIME_EXTRAS) or schema.domain == "com.microsoft":
            found.append(from_schema(schema, True))
        elif (schema.name in FORERUNNERS and is_first) or (
            not schema.domain and schema.name in EXPERIMENTS
        ):
            found.append(from_schema(schema, False))
    found += [from_plugin(*plugin) for plugin in PLUGINS]
    return sorted(found, key=lambda signature: (signature.name, signature.since))


class Pool:
    """One C array, in which equal lists are stored once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.starts: dict[tuple[str, ...], int] = {}
        self.size = 0

    def place(self, rows: tuple[str, ...]) -> str:
        if not rows:
            return "NULL"
        if rows not in self.starts:
            self.starts[rows] = self.size
            self.size += len(rows)
        return f"{self.name} + {self.starts[rows]}"

    def define(self, c_type: str) -> str:
        lines = "".join(f"    {', '.join(rows)},\n" for rows in self.starts)
        return f"static const {c_type} {self.name}[] = {{\n{lines}}};\n"


def row(signature: Signature, formals: Pool, attributes: Pool) -> str:
    counts = [len(signature.inputs), len(signature.outputs), len(signature.attributes)]
    fields = [f'"{signature.name}"', signature.since, signature.flags, *signature.least, *counts]
    fields += [formals.place(signature.inputs), formals.place(signature.outputs)]
    fields += [attributes.place(signature.attributes)]
    return f"    {{{', '.join(map(str, fields))}}},\n"


def main() -> None:
    signatures = collect()
    formals, attributes = Pool("parameters"), Pool("attributes")
    tables, index = [], ""
    for domain, constant in DOMAINS.items():
        members = [signature for signature in signatures if signature.domain == domain]
        rows = "".join(row(signature, formals, attributes) for signature in members)
        name, newest = constant.lower(), max(signature.since for signature in members)
        tables.append(f"static const Signature {name}[] = {{\n{rows}}};\n")
        index += f"    [DOMAIN_{constant}] = {{{name}, COUNT_OF({name}), {newest}}},\n"

    sources = f"ONNX {onnx.__version__} and ONNX Runtime {onnxruntime.__version__}"
    print(f"/* Generated by generate.py from the definitions of {sources}. */")
    print('#include "infer/signatures/table.h"\n')
    print(formals.define("Parameter"), attributes.define("AttributeSpec"), *tables, sep="\n")
    print(f"const SignatureTable signature_tables[DOMAIN_COUNT] = {{\n{index}}};")


if __name__ == "__main__":
    main()
