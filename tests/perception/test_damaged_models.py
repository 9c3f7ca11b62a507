"""Models as a bad copy or a slip in an editor leaves them."""

import json
import shutil
from contextlib import suppress

import numpy as np
import onnx
import pytest

from pegwright.errors import InputError
from pegwright.models import ModelShelf, load_model
from pegwright.perception import estimator
from pegwright.perception.contact.recognisers import SHIPPED, ContactManifest

NAME = "contact-hmm"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / NAME, tmp_path / "mes modèles" / NAME)


def load(folder):
    return ModelShelf(folder.parent).load(NAME, ContactManifest, SHIPPED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_reads_as_windows_saves_it(folder, encoding):
    path = folder / "manifest.json"
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert load(folder).manifest.memory == 36


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "json:1: not valid JSON"),
        (b'{\n"features": 1,\n', "json:3: not valid JSON"),
        (b'{"scene": "caf\xe9"}', "Save it as UTF-8"),
        (b"[1]", "a manifest is a JSON object"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * 2_000_000, "larger than 1,000,000 bytes"),
        (b'{"features": 1, "memory": NaN}', "memory: Input should be a finite number"),
        (b'{"features": 1}', r"maps \[102\] to \[42\]"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_manifest_is_explained(folder, content, message):
    (folder / "manifest.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load(folder)


@pytest.mark.parametrize("lost", ["manifest.json", "model.onnx"])
def test_half_a_model_does_not_give_way_to_the_shipped_one(folder, lost):
    shutil.copytree(folder, folder.with_name("another"))
    (folder / lost).unlink()
    with pytest.raises(InputError, match=lost):
        load(folder)


def test_a_weight_that_is_not_a_number_is_found_at_loading(folder):
    model = onnx.load(folder / "model.onnx")
    weights = model.graph.initializer[0]
    weights.raw_data = np.float32(np.nan).tobytes() + weights.raw_data[4:]
    onnx.save(model, folder / "model.onnx")
    with pytest.raises(InputError, match="gives NaN"):
        load(folder)


def test_a_graph_with_a_name_that_is_not_text_is_refused(folder):
    path = folder / "model.onnx"
    path.write_bytes(path.read_bytes().replace(b"batch", b"b\xfftch"))
    with pytest.raises(InputError, match="not a whole ONNX file"):
        load(folder)


def test_an_estimator_for_an_absurd_table_is_refused(tmp_path):
    folder = shutil.copytree(estimator.SHIPPED / estimator.WIDE, tmp_path / "wide")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"spread": 1e300}))
    with pytest.raises(InputError, match="spread: Input should be less"):
        load_model(folder, estimator.WideManifest)


@pytest.mark.parametrize("name", ["manifest.json", "model.onnx"])
def test_a_model_with_any_byte_changed_runs_or_is_refused(folder, tmp_path, name):
    whole, rng = (folder / name).read_bytes(), np.random.default_rng(0)
    for attempt in range(60):
        changed, copy = bytearray(whole), shutil.copytree(folder, tmp_path / str(attempt))
        # The graph's structure stands at the ends, and the weights between.
        changed[rng.integers(-150, min(len(whole), 900))] = rng.integers(256)
        (copy / name).write_bytes(changed)
        with suppress(InputError):
            assert load_model(copy, ContactManifest)(np.zeros((1, 102))).shape == (1, 42)
