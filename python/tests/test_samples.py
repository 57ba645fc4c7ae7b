import itertools
import os
import signal
import weakref
from pathlib import Path

import numpy as np
import onnx_preflight as pf
import pytest
from onnx_preflight import _progress


class Reader:
    def __init__(self, samples):
        self.feeds = ({"file": sample} for sample in samples)

    def get_next(self):
        return next(self.feeds, None)


def as_files(samples):
    for index, sample in enumerate(samples):
        np.save(f"{index}.npy", sample)
        yield Path(f"{index}.npy")


def as_dicts(samples):
    return [{"file": sample} for sample in samples]


@pytest.mark.parametrize("form", [iter, as_dicts, Reader, np.stack, as_files])
def test_every_form_gives_the_same_model(make_model, samples, form):
    pf.quantize(make_model(), "expected.onnx", data=samples)
    pf.quantize(make_model(), "model.onnx", data=form(samples))
    assert Path("model.onnx").read_bytes() == Path("expected.onnx").read_bytes()


def test_samples_are_not_held_and_a_limit_ends_them(make_model, samples):
    given = []

    def endless():
        for sample in itertools.cycle(samples):
            assert sum(reference() is not None for reference in given) <= 1
            copy = sample.copy()
            given.append(weakref.ref(copy))
            yield copy

    assert pf.diff(make_model(), make_model(), data=endless(), limit=12).fidelity.samples == 12
    assert len(given) == 12


def test_a_spent_reader_is_named(make_model):
    with pytest.raises(pf.Error, match="only once"):
        pf.quantize(make_model(), "model.onnx", data=Reader([]))


def test_an_interrupt_stops_the_tool_and_leaves_nothing(make_model, samples, monkeypatch):
    # The tool waits for ever to write into a pipe that nobody reads.
    os.mkfifo("pipe")
    monkeypatch.setattr(
        _progress.ToolProgress, "take", lambda *_: signal.raise_signal(signal.SIGINT)
    )
    with pytest.raises(KeyboardInterrupt):
        pf.quantize(make_model(), "pipe", data=samples)
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
    assert sorted(os.listdir()) == ["pipe", "scratch"]


def test_progress_is_drawn_in_a_terminal_and_never_repeated(
    make_model, samples, monkeypatch, capsys
):
    stages = []
    bar = _progress.progress_bar
    monkeypatch.setattr(_progress, "progress_bar", lambda *s: stages.append(s) or bar(*s))
    pf.diff(make_model(), make_model(), data=samples)
    assert len(samples) in [total for _, total in stages]
    assert "progress:" not in capsys.readouterr().err
