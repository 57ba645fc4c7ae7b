from __future__ import annotations

from ._results import Comparison, Pruning, Quantization


class Error(Exception):
    """Bad options, unreadable input, or work that could not be done."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nhelp: {self.hint}" if self.hint else self.message


class FidelityError(Error):
    """The new model did not pass its check. `result` says by how much."""

    def __init__(self, result: Quantization | Comparison | Pruning) -> None:
        super().__init__(f"the model did not pass\n{result}")
        self.result = result
        self.args = (result,)  # what pickle, and so multiprocessing, makes it from
