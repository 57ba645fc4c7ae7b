import os
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test works in its own folder, and must leave no scratch file behind."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.chdir(tmp_path)
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def detector():
    return Path(os.environ["FIXTURES"]) / "detector"


@pytest.fixture
def make_model():
    """A linear layer and then `last`. The input's name is one that np.savez cannot take."""

    def make(last="Identity", seed=0, name="last"):
        weight = np.random.default_rng(seed).normal(size=(64, 64)).astype(np.float32)
        graph = helper.make_graph(
            [
                helper.make_node("MatMul", ["file", "w"], ["product"], "layer"),
                helper.make_node(last, ["product"], ["y"], name),
            ],
            "linear",
            [helper.make_tensor_value_info("file", TensorProto.FLOAT, ["n", 8, 64])],
            [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["n", 8, 64])],
            [numpy_helper.from_array(weight, "w")],
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)

    return make


@pytest.fixture
def samples():
    return list(np.random.default_rng(1).normal(size=(32, 1, 8, 64)).astype(np.float32))
