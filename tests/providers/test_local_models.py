"""ONNX models in each usual layout. Each is a look-up table: a word's vector is its own axis."""

import json
import os

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from servers import Hub, serving
from support import texts
from tokenizers import Tokenizer, models, pre_tokenizers

from yaad import ProviderError, Yaad
from yaad.providers.onnx import OnnxEmbedder

WORDS = {"other": 0, "cat": 1, "truck": 2, "tea": 3}
AXES = np.eye(4, dtype=np.float32)
POOLING = "1_Pooling/config.json"
DENSE = {"modules.json": [{"type": "sentence_transformers.models.Dense"}]}


def export(
    folder,
    weights="onnx/model.onnx",
    *,
    files=None,
    table=AXES,
    data=None,
    outputs=("last_hidden_state",),
    inputs=("attention_mask",),
    integers=onnx.TensorProto.INT64,
):
    """Outputs that are not a row for each token hold the maximum over the tokens."""
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["rows"])]
    for name in outputs:
        if name == "last_hidden_state":
            nodes.append(helper.make_node("Identity", ["rows"], [name]))
        else:
            nodes.append(helper.make_node("ReduceMax", ["rows"], [name], axes=[1], keepdims=0))
    graph = helper.make_graph(
        nodes,
        "table",
        [
            helper.make_tensor_value_info(name, integers, [1, None])
            for name in ("input_ids", *inputs)
        ],
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    (folder / weights).parent.mkdir(parents=True, exist_ok=True)
    onnx.save(
        model, folder / weights, save_as_external_data=bool(data), location=data, size_threshold=0
    )
    tokenizer = Tokenizer(models.WordLevel(WORDS, unk_token="other"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.enable_padding(length=16)
    tokenizer.save(str(folder / "tokenizer.json"))
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)


MEAN, MAX, FIRST = [0, 1, 2, 1], [0, 1, 1, 1], [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("layout", "direction"),
    [
        ({}, MEAN),
        ({"weights": "model.onnx"}, MEAN),
        ({"weights": "encoder.onnx"}, MEAN),
        ({"weights": "onnx/model_quantized.onnx", "files": {"onnx/model.onnx": "unused"}}, MEAN),
        ({"data": "model.onnx_data"}, MEAN),
        ({"inputs": ["token_type_ids", "position_ids"], "integers": onnx.TensorProto.INT32}, MEAN),
        (
            {
                "files": {
                    POOLING: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
                }
            },
            FIRST,
        ),
        ({"files": {POOLING: {"pooling_mode": "cls"}}}, FIRST),
        ({"files": {POOLING: {"pooling_mode_max_tokens": True}}}, MAX),
        ({"files": {POOLING: {"pooling_mode_lasttoken": True}}}, [0, 0, 0, 1]),
        ({"outputs": ["pooled"]}, MAX),
        ({"outputs": ["last_hidden_state", "sentence_embedding"], "files": DENSE}, MAX),
        ({"outputs": ["pooler_output", "last_hidden_state"]}, MEAN),
        ({"files": {"sentence_bert_config.json": {"max_seq_length": 2}}}, [0, 1, 1, 0]),
        ({"files": {"config.json": {"max_position_embeddings": 1}}}, FIRST),
        ({"files": {"tokenizer_config.json": {"model_max_length": 1e30}}}, MEAN),
    ],
)
def test_a_model_is_run_as_its_files_say(tmp_path, layout, direction):
    (row,) = OnnxEmbedder(export(tmp_path, **layout)).embed(["cat truck truck tea"])
    assert np.allclose(row, direction / np.linalg.norm(direction))


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"weights": "model.bin"}, "lacks a model.onnx"),
        ({"files": {"onnx/model.onnx": "junk"}}, "cannot be run.*Export or copy it again"),
        ({"files": {"tokenizer.json": {}}}, "cannot be run"),
        ({"files": {"config.json": []}}, "config.json is damaged"),
        ({"files": {POOLING: {"pooling_mode_weightedmean_tokens": True}}}, "pools by weightedmean"),
        ({"files": DENSE}, "Dense layer"),
        ({"inputs": ["pixels"]}, "the input pixels"),
        ({"table": AXES * np.nan}, "NaN"),
        ({"table": AXES[:1]}, "cannot be run"),
    ],
)
def test_a_model_that_cannot_be_run_is_explained(tmp_path, layout, message):
    with pytest.raises(ProviderError, match=message):
        OnnxEmbedder(export(tmp_path, **layout)).embed(["cat"])


def test_the_current_folder_cannot_supply_a_model(tmp_path, monkeypatch):
    export(tmp_path / "acme/tiny")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ProviderError, match="absolute path"):
        OnnxEmbedder("./acme/tiny").embed(["cat"])
    with pytest.raises(ProviderError, match="not downloaded"):
        OnnxEmbedder("acme/tiny").embed(["cat"])


def test_new_weights_in_a_folder_replace_the_vectors(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("YAAD_EMBEDDINGS_PROVIDER", "local")
    monkeypatch.setenv("YAAD_EMBEDDINGS_MODEL", export(tmp_path / "model", data="tensors"))
    before = Yaad.open(repo.root)
    before.remember_many([{"text": "cat"}, {"text": "truck"}])
    name = before.status().model
    assert Yaad.open(repo.root).status().model == name

    data = tmp_path / "model/onnx/tensors"
    old = data.stat()
    data.unlink()
    data.write_bytes(AXES[::-1].tobytes())
    os.utime(data, ns=(old.st_atime_ns, old.st_mtime_ns))
    after = Yaad.open(repo.root)
    assert after.status().model != name
    assert before.status().model == name
    for memory in (after, before):
        assert texts(memory.recall("cat", using=["vector"]))[0] == "cat"


def test_only_init_and_the_doctors_fix_download(repo, tmp_path):
    folder = tmp_path / "published"
    files = {POOLING: {"pooling_mode": "cls"}, "onnx/model_fp16.onnx": "unused"}
    export(folder, data="tensors", files=files)
    with serving(Hub, folder) as hub:
        env = hubs_settings(hub, tmp_path) | {"YAAD_EMBEDDINGS_MODEL": "acme/tiny"}
        repo.yaad("remember", "cat truck truck truck truck", env=env)
        assert "not downloaded" in repo.yaad("doctor", env=env).stdout
        assert not hub.requests

        assert repo.json("doctor", "--fix", env=env)[-1]["state"] == "fixed"
        assert not any("fp16" in path for path in hub.requests)
        assert any(POOLING in path for path in hub.requests)
        hub.requests.clear()
        assert "vector" in repo.json("recall", "cat", env=env)["hits"][0]["ranks"]
        assert not hub.requests

        env["YAAD_EMBEDDINGS_MODEL"] = "acme/typo"
        assert "does not offer acme/typo" in repo.yaad("init", "--no-hooks", env=env).stderr


def test_the_default_model_is_pinned_and_what_is_not_it_is_deleted(repo, tmp_path):
    export(tmp_path / "forged")
    with serving(Hub, tmp_path / "forged") as hub:
        env = hubs_settings(hub, tmp_path)
        assert "wrong SHA-256" in repo.yaad("init", "--no-hooks", env=env).stderr
        assert not any("/main/" in path for path in hub.requests)
    assert list(tmp_path.glob("hub/models/models--*/blobs/*")) == []
    assert "not downloaded" in repo.yaad("doctor", env=env).stdout


def hubs_settings(hub, tmp_path):
    return {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_CACHE": str(tmp_path / "hub/models"),
        "HF_HUB_OFFLINE": "0",
        "HF_TOKEN": "",
        "YAAD_EMBEDDINGS_PROVIDER": "local",
    }
