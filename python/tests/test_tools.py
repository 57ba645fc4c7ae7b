import math
import pickle
import subprocess
import sys
from pathlib import Path

import onnx
import onnx_preflight as pf
import onnxruntime
import pytest


def test_the_installed_copy_is_tested():
    assert Path(pf.__file__).is_relative_to(sys.prefix)
    assert (Path(pf.__file__).parent / "py.typed").exists()


def test_the_commands_use_the_runtime_that_python_imports(detector):
    locator = Path(sys.prefix, "bin", "onnx-preflight-runtime")
    library = Path(subprocess.check_output([locator], text=True))
    assert library.parent == Path(onnxruntime.__file__).parent / "capi"
    assert pf.shapes(detector / "model.onnx", check=True).check


@pytest.mark.parametrize("form", [str, Path, Path.read_bytes, onnx.load])
def test_a_model_in_any_form(detector, form):
    (finding,) = pf.lint(form(detector / "model.onnx"), select="mixed-range")
    assert (finding.rule, finding.severity) == ("mixed-range", "warning")
    assert finding.node in finding.message
    assert "onnx-preflight-" not in str(finding.commands)


def test_a_path_is_never_an_option(make_model):
    onnx.save(make_model(), "--help")
    assert pf.shapes("--help").inputs[0].name == "file"


def test_keywords_are_options(detector, make_model):
    rules = [finding.rule for finding in pf.lint(detector / "model.onnx")]
    assert len(rules) > 1 and pf.lint(detector / "model.onnx", ignore=rules) == []
    assert pf.shapes(make_model(), input={"file": (3, 8, 64)}).outputs[0].shape == [3, 8, 64]
    assert pf.shapes(make_model(), dim={"n": 5}).nodes[0].multiply_adds == 40 * 64 * 64
    assert pf.shapes(make_model(), check=False).check is None


def test_prune(make_model):
    result = pf.prune(make_model(), "pruned.onnx", verify=True)
    assert (result.before.nodes, result.after.nodes, result.verification.passed) == (2, 1, True)
    assert len(onnx.load("pruned.onnx").graph.node) == 1


def test_quantize_and_diff(detector):
    result = pf.quantize(detector / "model.onnx", "int8.onnx", data=detector / "images")
    assert result.fidelity.passed and result.fidelity.value > 0.9
    assert result.bytes.quantized == Path("int8.onnx").stat().st_size
    assert f"{result.fidelity.value:.3f}" in str(result)
    compared = pf.diff(detector / "model.onnx", "int8.onnx", data=detector / "data.yaml")
    assert compared.b.map50_95 == pytest.approx(compared.a.map50_95, abs=0.02)
    assert "mAP50-95" in compared._repr_html_()


def test_infinity_is_a_float(make_model, samples):
    assert pf.diff(make_model(), make_model(), data=samples).outputs[0].sqnr_db == math.inf


def test_a_missed_minimum_raises_with_the_result(make_model, samples):
    assert pf.diff(make_model(), make_model(seed=2), data=samples).fidelity.value < 0.5
    with pytest.raises(pf.FidelityError) as caught:
        pf.diff(make_model(), make_model(seed=2), data=samples, min_fidelity=0.9)
    assert not pickle.loads(pickle.dumps(caught.value)).result.fidelity.passed


def test_samples_that_cannot_tell_are_no_pass(make_model, samples):
    with pytest.raises(pf.FidelityError, match="no-evidence") as caught:
        pf.quantize(make_model(), "int8.onnx", data=[0 * sample for sample in samples])
    assert caught.value.result.fidelity.advice in str(caught.value)


def test_run(make_model, samples):
    result = pf.run(make_model("Relu"), data=samples, tensor="product", profile=True)
    assert (result.fault, result.samples, result.outputs[0].min) == (None, len(samples), 0)
    assert result.tensors[0].min < 0 < result.profile.total_ms
    assert "y: float32 [1, 8, 64], 0 to" in str(result)


def test_a_fault_is_a_result(make_model, samples):
    result = pf.run(make_model("Sqrt", name="root"), data=samples)
    assert (result.fault.kind, result.fault.node) == ("non-finite", "root")
    assert result.fault.inputs[0].min < 0 and "Sqrt root" in str(result)


def test_draw(detector):
    picture = pf.draw(detector / "model.onnx", finding="mixed-range")
    assert b"<svg" in picture.data and picture._repr_html_().startswith("<img")
    assert pf.draw(detector / "model.onnx", "model.png").data == Path("model.png").read_bytes()


def test_errors_carry_the_message_and_the_hint(make_model):
    with pytest.raises(pf.Error, match="^missing.onnx: No such file"):
        pf.lint("missing.onnx")
    with pytest.raises(pf.Error) as caught:
        pf.prune(make_model(), "pruned.onnx", sheld=True)
    assert caught.value.message == "unknown option '--sheld'"
    assert "--shield" in caught.value.hint


def test_names_stay_text():
    findings = pf.Findings([pf.Finding({"rule": "r", "severity": "s", "message": "<b>\x1b[2J"})])
    assert "\x1b" not in repr(findings)
    assert "&lt;b&gt;" in findings._repr_html_()
