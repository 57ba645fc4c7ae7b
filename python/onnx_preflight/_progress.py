"""Progress bars, for a terminal or a notebook."""

from __future__ import annotations

import re
import sys
from typing import Any

_REPORT = re.compile(r"progress: (\d+)/(\d+) (.*)\n")


def progress_bar(stage: str, total: int | None) -> Any:
    # Imported late, because without widgets a notebook gets a warning from it.
    from tqdm.auto import tqdm

    is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    return tqdm(desc=stage, total=total, leave=False, delay=0.2, disable=not is_watched)


class ToolProgress:
    """Draws what a tool reports under ONNX_PREFLIGHT_PROGRESS=lines."""

    def __init__(self) -> None:
        self._stage: tuple[str, int] | None = None
        self._bar: Any = None

    def take(self, line: str) -> bool:
        """Whether the line was a report of progress."""
        report = _REPORT.fullmatch(line)
        if not report:
            return False
        done, stage = int(report[1]), (report[3], int(report[2]))
        if stage != self._stage:
            self.close()
            self._stage, self._bar = stage, progress_bar(*stage)
        self._bar.update(done - self._bar.n)
        if done >= stage[1]:
            self.close()
        return True

    def close(self) -> None:
        if self._stage:
            self._bar.close()
        self._stage = None
