"""JSON objects whose fields are attributes, and how results show themselves."""

from __future__ import annotations

import html
import reprlib
import sys
from collections.abc import Iterator
from typing import Any

Rows = Iterator[tuple[str, str]]


class Record:
    """An object of a tool's JSON. Subclasses declare its fields; `json` has all of them, unchanged.

    A declared field that the tool left out is None.
    """

    def __init__(self, json: dict[str, Any]) -> None:
        self.json = json
        declared = getattr(type(self), "__annotations__", {})
        vars(self).update(dict.fromkeys(declared))
        for name, value in json.items():
            setattr(self, name, self._convert(value, declared.get(name, "")))

    def _convert(self, value: Any, annotation: str) -> Any:
        # Annotations are read as text, because Python 3.9 cannot evaluate `X | None`.
        kind = annotation.removesuffix(" | None")
        if kind == "float" and value is not None:
            return float(value)  # JSON has no NaN, so the tools write "nan" and "inf"
        if isinstance(value, list):
            return [self._convert(item, kind[len("list[") : -1]) for item in value]
        if isinstance(value, dict) and kind.startswith("dict[str, "):
            inner = kind[len("dict[str, ") : -1]
            return {name: self._convert(item, inner) for name, item in value.items()}
        if isinstance(value, dict):
            return getattr(sys.modules[type(self).__module__], kind, Record)(value)
        return value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.json == other.json

    def __repr__(self) -> str:
        fields = (f"{name}={reprlib.repr(value)}" for name, value in self.json.items())
        return f"{type(self).__name__}({', '.join(fields)})"


class Tabular:
    """Shows itself as rows of a label and a text, in a terminal and in a notebook."""

    def _rows(self) -> Rows:
        raise NotImplementedError

    def __repr__(self) -> str:
        rows = [(_printable(label), _printable(text)) for label, text in self._rows()]
        width = max((len(label) for label, _ in rows), default=0)
        return "\n".join(f"{label:{width}}  {text}".rstrip() for label, text in rows)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        cell = '<{0} style="text-align:left">{1}</{0}>'.format
        rows = (
            f"<tr>{cell('th', html.escape(label))}{cell('td', html.escape(text))}</tr>"
            for label, text in self._rows()
        )
        return f"<table>{''.join(rows)}</table>"


def _printable(text: str) -> str:
    """A name from a model must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
