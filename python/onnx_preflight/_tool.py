"""One run of a tool: its command line, its scratch folder and its JSON."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib import metadata
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple

from ._errors import Error
from ._inputs import Model, data_sources, model_path
from ._progress import ToolProgress

_SECONDS_TO_STOP = 5


class Answer(NamedTuple):
    fields: dict[str, Any]
    is_fine: bool  # the exit status was 0


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # As the tools do: /tmp is often held in memory.
    with tempfile.TemporaryDirectory(
        prefix="onnx-preflight-", dir=os.environ.get("TMPDIR") or "/var/tmp"
    ) as folder:
        yield Path(folder)


def run_tool(name: str, models: Sequence[Model], options: Mapping[str, Any]) -> Answer:
    with scratch_folder() as scratch:
        options = {**options, "format": "json"}
        if options.get("data") is not None:
            options["data"] = data_sources(
                options["data"], scratch / "samples", options.get("limit")
            )
        for option in ("decoder", "diff"):
            if options.get(option) is not None:
                options[option] = model_path(options[option], scratch / f"{option}.onnx")
        names = ["model.onnx"] if len(models) == 1 else ["a.onnx", "b.onnx"]
        paths = [model_path(model, scratch / spare) for model, spare in zip(models, names)]
        words = [word for option in options.items() for word in _spell(*option)]
        status, printed, remarks = _execute([_find(name), *words, "--", *paths], scratch)
    # A model from memory has no path that the caller could use.
    printed = printed.replace(json.dumps(f"{scratch}/")[1:-1], "")
    remarks = remarks.replace(f"{scratch}/", "")
    if status not in (0, 1):
        raise _failure(name, status, printed, remarks)
    sys.stderr.write(remarks)
    return Answer(json.loads(printed), status == 0)


def _find(name: str) -> str:
    """The tool that was installed with this package, whatever PATH holds."""
    recorded = [file.locate() for file in metadata.files("onnx-preflight") or []]
    under_target = Path(__file__).parent.parent / "bin" / name  # pip install --target
    for path in map(Path, [*recorded, under_target]):
        if path.name == name and path.parent.name == "bin" and path.exists():
            return str(path)
    raise Error(f"{name} is not installed", "install onnx-preflight again")


def _spell(keyword: str, value: Any) -> list[str]:
    option = "--" + keyword.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [option] if value else []
    if isinstance(value, Mapping):
        return [f"{option}={name}={_word(item, ',')}" for name, item in value.items()]
    if isinstance(value, (list, tuple, set)) and not any(isinstance(v, Number) for v in value):
        return [f"{option}={_word(item, ',')}" for item in value]
    return [f"{option}={_word(value, 'x' if keyword == 'size' else ',')}"]


def _word(value: Any, separator: str) -> str:
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    return str(value) if isinstance(value, Number) else separator.join(map(str, value))


def _execute(command: list[str], scratch: Path) -> tuple[int, str, str]:
    """The exit status, the standard output, and the standard error without the progress."""
    environment = {**os.environ, "ONNX_PREFLIGHT_PROGRESS": "lines", "TMPDIR": str(scratch)}
    printed = scratch / "output.json"
    with printed.open("w") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env=environment,
            encoding="utf-8",
            errors="replace",
        )
    with process, closing(ToolProgress()) as progress:
        try:
            remarks = [line for line in process.stderr or [] if not progress.take(line)]
            process.wait()
        finally:
            _stop(process)
    return process.returncode, printed.read_text("ascii"), "".join(remarks)


def _stop(process: subprocess.Popen[str]) -> None:
    """A notebook interrupts Python alone, so the tool must be told."""
    process.send_signal(signal.SIGINT)
    try:
        process.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _failure(name: str, status: int, printed: str, remarks: str) -> Error:
    if status < 0:
        return Error(f"{name} was stopped by {signal.Signals(-status).name}\n{remarks}".strip())
    error = json.loads(printed or "{}").get("error")
    if error:
        return Error(error["message"], error["hint"])
    return Error(remarks.strip().removeprefix(f"{name}: "))
