import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for code in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.S | re.M)
    if "import onnx_preflight" in code
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_quantizes_the_bundled_detector(detector, code):
    shutil.copy(detector / "model.onnx", "yolo11n.onnx")
    Path("images").symlink_to(detector / "images")
    exec(code, {})
    (written,) = Path().glob("*int8.onnx")
    assert written.stat().st_size < Path("yolo11n.onnx").stat().st_size
