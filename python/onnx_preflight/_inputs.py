"""Models and samples in memory, as files that the tools can read."""

from __future__ import annotations

import itertools
import os
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, Union, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ._errors import Error
from ._progress import progress_bar


@runtime_checkable
class ModelProto(Protocol):
    def SerializeToString(self) -> bytes: ...


@runtime_checkable
class CalibrationDataReader(Protocol):
    def get_next(self) -> Mapping[str, Any] | None: ...


FilePath = Union[str, "os.PathLike[str]"]
Model = Union[FilePath, bytes, ModelProto]
Sample = Union[ArrayLike, Mapping[str, ArrayLike]]
Data = Union[FilePath, Iterable[Union[FilePath, Sample]], Mapping[str, Any], CalibrationDataReader]


def model_path(model: Model, spare: Path) -> str:
    """The model's own file, or `spare` with the model written to it."""
    if isinstance(model, (str, os.PathLike)):
        return os.fspath(model)
    if isinstance(model, ModelProto):
        try:
            model = model.SerializeToString()
        except Exception as error:  # protobuf's type differs between its implementations
            raise Error(f"cannot serialize the model: {error}", "give its path") from error
    if not isinstance(model, (bytes, bytearray, memoryview)):
        raise TypeError(f"a model is a path, bytes or a ModelProto, not {type(model).__name__}")
    spare.write_bytes(model)
    return str(spare)


def data_sources(data: Data, folder: Path, limit: int | None) -> list[str]:
    """The values for --data. Samples are written into `folder`, one at a time."""
    if isinstance(data, Mapping) and all(map(_is_path, data.values())):
        return [f"{name}={os.fspath(path)}" for name, path in data.items()]
    items = _items(data)
    paths: list[str] = []
    saved = 0
    folder.mkdir()
    with progress_bar("reading samples", None) as bar:
        for item in items:
            if _is_path(item):
                paths.append(os.fspath(item))
                continue
            _save(item, folder / f"{saved:08}.npz")
            saved += 1
            bar.update()
            if saved == limit:  # an iterable need not end
                break
    if not paths and not saved:
        raise Error("the data holds no samples", "a generator or a reader can be read only once")
    return paths + [str(folder)] * (saved > 0)


def _is_path(item: object) -> bool:
    return isinstance(item, (str, os.PathLike))


def _items(data: Any) -> Iterable[Any]:
    if isinstance(data, CalibrationDataReader):
        return itertools.takewhile(bool, (data.get_next() for _ in itertools.count()))
    # The tools know which axis of a stack is the batch; iterating over one would guess.
    if _is_path(data) or isinstance(data, Mapping) or hasattr(data, "__array__"):
        return [data]
    return (item for item in data)


def _save(sample: Any, path: Path) -> None:
    if isinstance(sample, tuple):
        raise Error("a sample is a tuple", "give the input alone, or a dict of inputs by name")
    arrays = sample if isinstance(sample, Mapping) else {"arr_0": sample}
    # np.savez would take an input named "file" for its own argument.
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.asarray(array), allow_pickle=False)
