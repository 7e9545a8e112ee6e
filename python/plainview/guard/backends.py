"""The two ways to run a model. Neither runs code that comes with it."""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from . import GuardError
from .files import TOKENIZER, VOCABULARY, Files

Network = Callable[[list[int]], list[float]]
"""From one window of token ids to a logit for each label."""

ONNX = ["onnx/model.onnx", "model.onnx"]
ONNX_DATA = [f"{name}{suffix}" for name in ONNX for suffix in ("_data", ".data")]


def load_tokenizer(files: Files) -> Any:
    """Return a ``tokenizers.Tokenizer``."""
    from tokenizers import Tokenizer

    found = files.get(TOKENIZER)
    if found and found[0].name == "tokenizer.json":
        return Tokenizer.from_file(str(found[0]))
    if not files.get(VOCABULARY):
        raise GuardError("it has no tokenizer")
    transformers = _transformers("it has no tokenizer.json")
    return transformers.AutoTokenizer.from_pretrained(files.folder, trust_remote_code=False).backend_tokenizer


def load_network(files: Files) -> Network:
    """Return the ONNX network if the model has one, or else the PyTorch one."""
    for name in ONNX:
        if files.get([name]):
            files.get(ONNX_DATA)
            return _onnx_network(files.folder / name)
    return _torch_network(files)


def _onnx_network(path: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Spinning threads would take the cores that plainview and the agent need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    types = {given.name: np.int32 if given.type == "tensor(int32)" else np.int64 for given in session.get_inputs()}

    def run(ids: list[int]) -> list[float]:
        inputs = {"input_ids": ids, "attention_mask": [1] * len(ids), "token_type_ids": [0] * len(ids)}
        logits = session.run(None, {name: np.array([inputs[name]], dtype) for name, dtype in types.items()})[0]
        return [float(logit) for logit in logits[0]]

    return run


def _torch_network(files: Files) -> Network:
    transformers = _transformers("it has no ONNX file")
    import torch

    if not (files.get(["model*.safetensors*"]) or files.get(["pytorch_model*.bin*"])):
        raise GuardError("it has no weights")
    model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        files.folder, trust_remote_code=False, weights_only=True, output_loading_info=True
    )
    if report["missing_keys"]:  # which transformers fills with random numbers
        raise GuardError("its weights are not those of a sequence classifier")
    model.float().eval()

    def run(ids: list[int]) -> list[float]:
        tokens = torch.tensor([ids])
        with torch.inference_mode():
            return [float(logit) for logit in model(input_ids=tokens, attention_mask=torch.ones_like(tokens)).logits[0]]

    return run


def _transformers(because: str) -> Any:
    if not (find_spec("transformers") and find_spec("torch")):
        raise GuardError(f'{because}, so it needs transformers: run pip install ".[guard-torch]" in a checkout of plainview')
    import transformers

    transformers.logging.disable_progress_bar()
    return transformers
