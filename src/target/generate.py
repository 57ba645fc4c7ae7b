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
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import onnxruntime
import probe
from onnxruntime.capi import _pybind_state
from probe import ELEMENTS, Operand

OPEN_ENDED = 2**31 - 1
LAST_OPSET = 255

Release = dict[str, Any]
Kernel = dict[str, list[str]]
Conditions = tuple[tuple[Operand, frozenset[str]], ...]


@dataclass(frozen=True)
class Gap:
    conditions: Conditions
    release: int
    is_in_body: bool = False


def describe_release() -> Release:
    kernels = defaultdict(list)
    for kernel in _pybind_state.get_all_opkernel_def():
        if kernel.provider == "CPUExecutionProvider":
            entry = [*kernel.version_range, kernel.type_constraints]
            kernels[f"{kernel.domain} {kernel.op_name}"].append(entry)
    release: Release = {
        "name": ".".join(onnxruntime.__version__.split(".")[:2]),
        "ir": probe.newest_ir_version(),
        "opsets": probe.newest_opsets(),
        "kernels": kernels,
        "loads": {},
    }
    for schema, opsets in probe.schemas(release["opsets"]):
        kernels_now = kernels_of(release, schema)
        for opset in opsets if probe.may_have_body(schema) else []:
            for operand in probe.operands(schema):
                for name, loads in probe.try_types(
                    schema, opset, operand, operand.allowed - types_taken(kernels_now, operand)
                ):
                    release["loads"][trial_key(schema, opset, operand, name)] = loads
    return release


def trial_key(schema: Any, opset: int, operand: Operand, name: str) -> str:
    return f"{schema.domain} {schema.name} {opset} {operand.variable} {name}"


def kernels_of(release: Release, schema: Any) -> list[Kernel]:
    since = schema.since_version
    return [
        types
        for first, last, types in release["kernels"].get(f"{schema.domain} {schema.name}", [])
        if first == since or first < since <= last < OPEN_ENDED
    ]


def types_taken(kernels: list[Kernel], operand: Operand) -> frozenset[str]:
    taken: set[str] = set()
    for types in kernels:
        taken.update(types.get(operand.variable, types.get(operand.name, operand.allowed)))
    if "tensor(float)" in taken:
        taken.add("tensor(float16)")  # the runtime casts around the node
    return operand.allowed & taken


def lacking_types(release: Release, schema: Any, opset: int, operand: Operand) -> frozenset[str]:
    """Those that no kernel takes, and for which no other operators stand in."""
    kernels = kernels_of(release, schema)
    if operand.is_output and not kernels:
        return frozenset()
    if_untried = probe.has_body(schema, opset)
    return frozenset(
        name
        for name in operand.allowed - types_taken(kernels, operand)
        if not release["loads"].get(trial_key(schema, opset, operand, name), if_untried)
    )


def lacking_combinations(
    kernels: list[Kernel], operands: list[tuple[Operand, frozenset[str]]], given: Conditions = ()
) -> Iterator[Conditions]:
    """Of types that each have a kernel, but not the same one."""
    if not kernels:
        yield given
    elif operands:
        operand, names = operands[0]
        alike = defaultdict(set)
        for name in sorted(names):
            alike[tuple(name in types_taken([k], operand) for k in kernels)].add(name)
        for takes, group in alike.items():
            left = [kernel for kernel, fits in zip(kernels, takes, strict=True) if fits]
            narrows = len(alike) > 1 or not left
            conditions = (*given, (operand, frozenset(group))) if narrows else given
            yield from lacking_combinations(left, operands[1:], conditions)


def gaps_at(releases: list[Release], schema: Any, opset: int) -> list[Gap]:
    """The newest release first, so that the first row that fits names the last to lack it."""
    gaps: list[Gap] = []
    operands = probe.operands(schema)
    listed: dict[Operand, frozenset[str]] = defaultdict(frozenset)
    has_body = probe.has_body(schema, opset)
    for number, release in reversed(list(enumerate(releases))):
        if opset > release["opsets"][schema.domain]:
            continue
        for operand in operands:
            if names := lacking_types(release, schema, opset, operand) - listed[operand]:
                gaps.append(Gap(((operand, names),), number, has_body))
                listed[operand] |= names
        kernels = kernels_of(release, schema)
        if kernels and not has_body:
            taken = [(operand, types_taken(kernels, operand)) for operand in operands]
            for conditions in lacking_combinations(kernels, taken):
                if all(gap.conditions != conditions for gap in gaps):
                    gaps.append(Gap(conditions, number))
    return gaps


def condition_text(operand: Operand, names: frozenset[str]) -> str:
    bits = sum(1 << ELEMENTS[name] for name in names)
    return f"{{{str(operand.is_output).lower()}, {operand.index}, {bits:#x}}}"


def gap_rows(releases: list[Release], schema: Any, opsets: range) -> Iterator[str]:
    def gaps_of(opset: int) -> list[Gap]:
        # Only a body depends on the opset, through the operators in it.
        return gaps_at(releases, schema, opset if probe.has_body(schema, opset) else opsets[0])

    for gaps, group in groupby(opsets, gaps_of):
        same = list(group)
        last = same[-1] if same[-1] < opsets[-1] else LAST_OPSET
        head = f'"{schema.name}", "{schema.domain}", {schema.since_version}, {same[0]}, {last}'
        for gap in gaps:
            conditions = ", ".join(condition_text(*condition) for condition in gap.conditions)
            mode = probe.body_mode(schema) if gap.is_in_body else None
            tail = '{{"{}", "{}"}}'.format(*mode) if mode else "{0}"
            yield f"{{{head}, {gap.release}, {{{conditions}}}, {tail}}}"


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
    schemas = probe.schemas(releases[-1]["opsets"])

    names = ", ".join(release["name"] for release in releases)
    print(f"/* Generated by generate.py from ONNX Runtime {names}. */")
    print('#include "target/ort_tables.h"')
    print_table("OrtRelease", "ort_release", [*map(release_row, releases)])
    rows = [row for schema, opsets in schemas for row in gap_rows(releases, schema, opsets)]
    print_table("KernelGap", "ort_kernel_gap", rows)


if __name__ == "__main__":
    main()
