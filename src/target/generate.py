"""Write what releases of ONNX Runtime load and run on the CPU, as they tell it themselves.

usage: python generate.py PYTHON... > ort_tables.c

Each PYTHON has the packages onnx and onnxruntime, the oldest release first. The one that runs this
script has the newest release.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import onnx
import onnxruntime
from onnxruntime.capi import _pybind_state

LIMITED_DOMAINS = ["", "ai.onnx.ml", "ai.onnx.preview.training", "ai.onnx.training"]
KERNEL_DOMAINS = {"", "ai.onnx.ml", "com.microsoft"}
ELEMENTS = {f"tensor({name.lower()})": number for name, number in onnx.TensorProto.DataType.items()}
OPEN_ENDED = 2**31 - 1

Release = dict[str, Any]


def loads(ir_version: int = 8, domain: str = "", opset: int = 17) -> bool:
    model = onnx.parser.parse_model("<ir_version: 8> g (float x) => (float y) { y = Neg(x) }")
    model.ir_version = ir_version
    imports = {"": 17, domain: opset}
    model.opset_import.extend(onnx.helper.make_opsetid(*entry) for entry in imports.items())
    try:
        onnxruntime.InferenceSession(model.SerializeToString())
    except (_pybind_state.Fail, _pybind_state.InvalidArgument):
        return False
    return True


def newest(accepts: Callable[[int], bool], start: int) -> int:
    return next(version for version in range(start, 100) if not accepts(version + 1))


def newest_opset(domain: str) -> int:
    return newest(lambda opset: loads(domain=domain, opset=opset), 1 if domain else 17)


def describe_release() -> Release:
    kernels = defaultdict(list)
    for kernel in _pybind_state.get_all_opkernel_def():
        if kernel.provider == "CPUExecutionProvider":
            entry = [*kernel.version_range, kernel.type_constraints]
            kernels[f"{kernel.domain} {kernel.op_name}"].append(entry)
    return {
        "name": ".".join(onnxruntime.__version__.split(".")[:2]),
        "ir": newest(loads, 8),
        "opsets": {domain: newest_opset(domain) for domain in LIMITED_DOMAINS},
        "kernels": kernels,
    }


def lacking_types(release: Release, schema: Any, formal: Any) -> set[str]:
    """Those that the schema allows for the input, and that no kernel of this version takes."""
    since, allowed = schema.since_version, set(formal.types)
    if since > release["opsets"].get(schema.domain, since):
        return set()
    taken: set[str] = set()
    for first, last, types in release["kernels"].get(f"{schema.domain} {schema.name}", []):
        if first == since or first < since <= last < OPEN_ENDED:
            taken.update(types.get(formal.typeStr, types.get(formal.name, allowed)))
    if "tensor(float)" in taken:
        taken.add("tensor(float16)")  # the runtime casts around the node
    return (allowed - taken) & ELEMENTS.keys()


def first_function_opset(schema: Any) -> int:
    """From this opset on, the runtime can spell the operator out in others. 0 for never."""
    if not onnx.defs.has(schema.name, schema.since_version, schema.domain):
        return 0
    own: Any = onnx.defs.get_schema(schema.name, schema.since_version, schema.domain)
    opsets = [*own.function_opset_versions, *own.context_dependent_function_opset_versions]
    return min(opsets, default=0)


def gaps(releases: list[Release], schema: Any) -> Iterator[str]:
    spelled_out = first_function_opset(schema)
    if schema.deprecated or 0 < spelled_out <= schema.since_version:
        return
    head = f'"{schema.name}", "{schema.domain}", {schema.since_version}, {spelled_out}'
    seen = set()
    for index, formal in enumerate(schema.inputs):
        if formal.typeStr in seen or (index and formal.typeStr in ELEMENTS):
            continue
        seen.add(formal.typeStr)
        listed: set[str] = set()
        for number, release in reversed(list(enumerate(releases))):
            if types := lacking_types(release, schema, formal) - listed:
                bits = sum(1 << ELEMENTS[name] for name in types)
                yield f"{{{head}, {index}, {number}, {bits:#x}}}"
                listed |= types


def release_row(release: Release) -> str:
    opsets = ", ".join(f'{{"{domain}", {n}}}' for domain, n in release["opsets"].items())
    return f'{{"{release["name"]}", {release["ir"]}, {{{opsets}}}}}'


def print_table(c_type: str, name: str, rows: list[str]) -> None:
    print(f"\nconst {c_type} {name}s[] = {{", *(f"    {row}," for row in rows), "};", sep="\n")
    print(f"const size_t {name}_count = COUNT_OF({name}s);")


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    if sys.argv[1:] == ["--describe"]:
        json.dump(describe_release(), sys.stdout)
        return
    commands = [[python, __file__, "--describe"] for python in sys.argv[1:]]
    releases = [*map(json.loads, map(subprocess.check_output, commands)), describe_release()]
    schemas = [s for s in _pybind_state.get_all_operator_schema() if s.domain in KERNEL_DOMAINS]
    schemas.sort(key=lambda schema: (schema.name, schema.domain, schema.since_version))

    names = ", ".join(release["name"] for release in releases)
    print(f"/* Generated by generate.py from ONNX Runtime {names}. */")
    print('#include "target/ort_tables.h"')
    print_table("OrtRelease", "ort_release", [*map(release_row, releases)])
    print_table("KernelGap", "ort_kernel_gap", [row for s in schemas for row in gaps(releases, s)])


if __name__ == "__main__":
    main()
