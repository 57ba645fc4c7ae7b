"""Puts an installed tree of the tools into the wheel, to be unpacked in the environment's prefix.

ONNX_PREFLIGHT_STAGE names a tree that is already built, and ONNX_PREFLIGHT_PLATFORM its tag.
Without them, as under `pip install .`, the tools are built here against the system's libraries.
"""

from __future__ import annotations

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).parent


class ToolsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        stage = Path(os.environ.get("ONNX_PREFLIGHT_STAGE") or self.build_tools())
        native = sysconfig.get_platform().replace("-", "_")
        scripts = [*(stage / "bin").iterdir(), HERE / "onnx-preflight-runtime.py"]
        build_data["tag"] = f"py3-none-{os.environ.get('ONNX_PREFLIGHT_PLATFORM', native)}"
        build_data["pure_python"] = False
        build_data["shared_scripts"] = {str(path): path.stem for path in scripts}
        build_data["shared_data"] = {
            str(folder): folder.name for folder in stage.iterdir() if folder.name != "bin"
        }

    def build_tools(self) -> Path:
        folder = Path(self.scratch.name)
        subprocess.run(["sh", HERE / "stage.sh", folder], check=True)
        return folder / "stage"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
