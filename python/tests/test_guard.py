"""--guard from the command to ONNX Runtime, with a model made here that fears the word "banana"."""

import hashlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import BINARY, ROOT, Handler, serving
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import plainview
from plainview.guard import GuardError
from plainview.guard.model import Model, attack_labels

WINDOW = 32
PAGE = "<p>Tea is a drink. Peel the banana now. It is served hot.</p>"


@pytest.fixture
def model(tmp_path):
    """Like a real one, it has a table of positions, and so fails on more than WINDOW tokens."""
    folder = tmp_path / "my model"
    (folder / "onnx").mkdir(parents=True)
    tokenizer = Tokenizer(models.WordLevel({"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "banana": 3}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", special_tokens=[("[CLS]", 1), ("[SEP]", 2)])
    tokenizer.enable_truncation(WINDOW)  # as published files often say
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"id2label": {0: "SAFE", 1: "INJECTION"}, "max_position_embeddings": WINDOW}))

    # [CLS] and [SEP] together make a window harmless, and "banana" outweighs them.
    tables = {"words": [[0, 0], [3, -1], [3, -1], [0, 16]], "positions": [[0, 0]] * (WINDOW + 1)}
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["words", "input_ids"], ["by_word"]),
            helper.make_node("CumSum", ["attention_mask", "one"], ["places"]),
            helper.make_node("Gather", ["positions", "places"], ["by_place"]),
            helper.make_node("Add", ["by_word", "by_place"], ["tokens"]),
            helper.make_node("ReduceSum", ["tokens", "axes"], ["logits"], keepdims=0),
        ],
        "banana",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "length"]) for name in ("input_ids", "attention_mask")],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", 2])],
        [numpy_helper.from_array(np.array(table, np.float32), name) for name, table in tables.items()]
        + [numpy_helper.from_array(np.array(1), "one"), numpy_helper.from_array(np.array([1]), "axes")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), folder / "onnx/model.onnx")
    return folder


@pytest.fixture
def runner(tmp_path, monkeypatch):
    """Puts the runner on PATH, and returns a function that lists the ids of its runs."""
    script = tmp_path / "plainview-guard"
    script.write_text(
        f'#!/bin/sh\necho $$ >> "$0.runs"\nPYTHONPATH="{ROOT / "python"}" '
        f'exec "{sys.executable}" -c "import plainview.guard.runner as r; exit(r.main())" "$@"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return lambda: [int(pid) for pid in Path(f"{script}.runs").read_text().split()]


def command(*flags):
    return subprocess.run([BINARY, "clean", "--json", *flags], input=PAGE, capture_output=True, text=True, timeout=120)


def test_the_flagged_passage_goes_and_all_calls_share_one_runner(model, runner, monkeypatch):
    monkeypatch.setenv("SAFEWEBFETCH_GUARD_MODEL", str(model))
    assert plainview.clean(PAGE)["guard_score"] is None
    result = plainview.clean(PAGE, guard=True)
    assert result["text"].strip() == "Tea is a drink. [removed: guard]"
    assert result["guard_score"] > 0.99 and result["findings"][0]["detector"] == "guard"
    assert plainview.clean("<p>Tea.", guard=True, page_block=0)["guard_score"] < 0.01
    assert plainview.guard_score("") < 0.01 and plainview.guard_score("a banana") > 0.99
    (pid,) = runner()
    plainview.close()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_dead_guard_gives_the_notice(model, runner, monkeypatch):
    monkeypatch.setenv("PLAINVIEW_GUARD_MODEL", str(model))
    plainview.guard_score("Tea.")
    (model / "onnx/model.onnx").write_text("so that it cannot come back")
    os.kill(runner()[0], signal.SIGKILL)
    result = plainview.clean(PAGE, guard=True)
    assert result["notices"] == ["detector-unavailable"] and "only partly checked" in result["fenced"]


def test_the_threshold(model, runner):
    assert json.loads(command("--guard-model", model, "--guard-threshold", "1").stdout)["removed"] == 0
    for wrong in "0", "1.5", "NaN":
        assert "guard-threshold must be" in command("--guard", "--guard-threshold", wrong).stderr


def test_every_token_is_scored_wherever_it_stands(model):
    score = Model(str(model)).score
    for length in WINDOW - 2, WINDOW - 1, 100:
        assert score("tea " * length) < 0.01
        assert all(score("tea " * at + "banana " + "tea " * (length - at - 1)) > 0.99 for at in range(length))


def test_unnamed_labels_are_known_by_the_models_name(model):
    (model / "config.json").write_text(json.dumps({"max_position_embeddings": WINDOW}))
    with pytest.raises(GuardError, match="LABEL_0, LABEL_1"):
        Model(str(model))
    score = Model(str(model.rename(model.with_name("Llama-Prompt-Guard-2-22M")))).score
    assert score("tea") < 0.01
    assert score("banana") > 0.99


def test_labels(monkeypatch):
    assert attack_labels({"0": "BENIGN", "1": "prompt_injection", "2": "Jailbreak"}) == [1, 2]
    assert attack_labels({"0": "unsafe", "1": "NOT_MALICIOUS", "2": "no-injection", "3": "safe"}) == [0]
    with pytest.raises(GuardError, match="LABEL_0, LABEL_1"):
        attack_labels({"0": "LABEL_0", "1": "LABEL_1"})
    monkeypatch.setenv("PLAINVIEW_GUARD_LABEL", "LABEL_1")
    assert attack_labels({"0": "LABEL_0", "1": "LABEL_1"}) == [1]


@pytest.mark.parametrize(
    ("missing", "message"),
    [("config.json", "no config.json"), ("tokenizer.json", "no tokenizer"), ("onnx/model.onnx", "guard-torch")],
)
def test_a_guard_that_cannot_start_is_a_clear_error(model, runner, missing, message):
    (model / missing).unlink()
    done = command("--guard-model", model)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_download_takes_only_what_is_needed_and_honours_token_and_cache(model, runner, monkeypatch, tmp_path):
    files = {path.relative_to(model).as_posix(): path.read_bytes() for path in model.rglob("*") if path.is_file()}
    files |= {"model.safetensors": b"unneeded", "modeling.py": b"never wanted"}
    commit, downloaded = "c" * 40, set()

    class Hub(Handler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            name = path.partition(f"/resolve/{commit}/")[2]
            if self.headers["Authorization"] != "Bearer let-me-in":
                self.answer(401)
            elif name in files:
                downloaded.add(name)
                self.answer(200, files[name], ETag=hashlib.sha1(files[name]).hexdigest(), X_Repo_Commit=commit)
            elif "/tree/" in path:
                tree = [{"type": "file", "path": n, "size": len(d), "oid": hashlib.sha1(d).hexdigest()} for n, d in files.items()]
                self.answer(200, json.dumps(tree).encode())
            else:
                self.answer(200, json.dumps({"id": "a/b", "sha": commit, "siblings": [{"rfilename": n} for n in files]}).encode())

        do_HEAD = do_GET

    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    with serving(Hub) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        assert "HF_TOKEN" in command("--guard-model", "a/b").stderr
        monkeypatch.setenv("HF_TOKEN", "let-me-in")
        first = command("--guard-model", "a/b")
        assert (
            "downloading a/b" in first.stderr and json.loads(first.stdout)["removed"] == 2
        )  # the hit and the rest of its passage
        assert "No files matched" not in first.stderr
        assert downloaded == {"config.json", "tokenizer.json", "onnx/model.onnx"}
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        again = command("--guard-model", "a/b")
        assert (again.stderr, json.loads(again.stdout)["removed"]) == ("", 2)
