"""Adapters: what can stand in for a system prompt. Each is a safetensors file.

lora          MATRIX.lora_A (rank, inputs) and MATRIX.lora_B (outputs, rank), for any of MATRICES.
              The matrix W becomes W + B @ A.
soft_prompt   soft_prompt (slots, 64): embeddings that are read as a prompt's would be.
prefix        prefix (2, slots, 128): for each layer and slot, a key and then a value.
full          Every tensor of the base. It is for comparison, and cannot be served.
"""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.model import Transformer
from signoff.fixtures.weights import parse_model, parse_tensors

from .grammar import TOKENS
from .serving import CONFIG, QUERY_START, Served

Adapter = dict[str, Tensor]

METHODS = ("lora", "soft_prompt", "prefix", "full")
D, FF = CONFIG.d_model, CONFIG.d_ff
MATRICES = {  # outputs, inputs
    f"blocks.{layer}.{name}": shape
    for layer in range(CONFIG.n_layer)
    for name, shape in {"qkv": (3 * D, D), "proj": (D, D), "fc": (FF, D), "out": (D, FF)}.items()
}
MAX_SLOTS = QUERY_START


def new_adapter(
    base: Transformer, method: str, size: int, seed: int, matrices: Sequence[str] = (*MATRICES,)
) -> Adapter:
    """An adapter to train. `size` is a LoRA's rank, or the slots of a soft prompt or a prefix."""
    generator = torch.Generator().manual_seed(seed)
    if method == "full":
        return {key: tensor.clone() for key, tensor in base.state_dict().items()}
    if method == "lora":
        adapter = {}
        for matrix in matrices:
            outputs, inputs = MATRICES[matrix]
            noise = torch.randn(size, inputs, generator=generator)
            adapter[f"{matrix}.lora_A"] = noise / inputs**0.5
            adapter[f"{matrix}.lora_B"] = torch.zeros(outputs, size)
        return adapter
    embeddings = base.tok_emb(torch.randint(len(TOKENS), (size,), generator=generator))
    return {method: embeddings if method == "soft_prompt" else base.as_prefix(embeddings)}


def method_of(adapter: Adapter) -> str:
    if "tok_emb.weight" in adapter:
        return "full"
    return next((method for method in ("soft_prompt", "prefix") if method in adapter), "lora")


def adapted(base: Transformer, adapter: Adapter) -> Served:
    match method_of(adapter):
        case "full":
            return Served(base, adapter)
        case "soft_prompt":
            return Served(base, prefix=base.as_prefix(adapter["soft_prompt"]))
        case "prefix":
            return Served(base, prefix=adapter["prefix"])
    changes = {f"{name}.weight": up @ down for name, (down, up) in lora_factors(adapter).items()}
    return Served(base, {key: base.get_parameter(key) + delta for key, delta in changes.items()})


def lora_factors(adapter: Adapter) -> dict[str, tuple[Tensor, Tensor]]:
    """A and B, for each matrix that the adapter changes."""
    changed = (matrix for matrix in MATRICES if f"{matrix}.lora_A" in adapter)
    return {name: (adapter[f"{name}.lora_A"], adapter[f"{name}.lora_B"]) for name in changed}


def parameter_count(adapter: Adapter) -> int:
    return sum(tensor.numel() for tensor in adapter.values())


def load_adapter(path: Path) -> Adapter:
    return parse_adapter(path.read_bytes(), str(path))


def parse_adapter(data: bytes, name: str) -> Adapter:
    adapter = parse_tensors(data, name)
    if not adapter:
        raise BadInput(f"{name} holds no tensors")
    method = method_of(adapter)
    if method == "full":
        return dict(parse_model(data, name, CONFIG).state_dict())
    if method == "lora":
        for key in adapter:
            _check_lora_tensor(adapter, key, name)
        return adapter
    if others := [key for key in adapter if key != method]:
        raise BadInput(f"{name} holds {others[0]!r} beside {method}; use one method in a file")
    due = ("slots", D) if method == "soft_prompt" else (CONFIG.n_layer, "slots", 2 * D)
    if (slots := _free_size(adapter, method, due, name)) > MAX_SLOTS:
        raise BadInput(f"{name}: {method} has {slots} slots, and at most {MAX_SLOTS} fit")
    return adapter


def _check_lora_tensor(adapter: Adapter, key: str, name: str) -> None:
    matrix, _, part = key.rpartition(".")
    if part not in ("lora_A", "lora_B"):
        known = "MATRIX.lora_A, MATRIX.lora_B, soft_prompt or prefix"
        raise BadInput(f"{name} holds the tensor {key!r}, which is none of {known}")
    if matrix not in MATRICES:
        raise BadInput(f"{name}: {matrix!r} is an unknown matrix; use {', '.join(MATRICES)}")
    down, up = f"{matrix}.lora_A", f"{matrix}.lora_B"
    if down not in adapter or up not in adapter:
        raise BadInput(f"{name} holds {key}, but lacks {up if key == down else down}")
    outputs, inputs = MATRICES[matrix]
    rank = _free_size(adapter, down, ("rank", inputs), name)
    if adapter[up].shape != (outputs, rank):
        found = list(adapter[up].shape)
        raise BadInput(f"{name}: {up} has the shape {found}, not {[outputs, rank]}")


def _free_size(adapter: Adapter, key: str, due: tuple[int | str, ...], name: str) -> int:
    """The size of the one dimension that `due` names instead of fixing."""
    found = list(adapter[key].shape)
    at = next(index for index, size in enumerate(due) if isinstance(size, str))
    size = found[at] if len(found) == len(due) else 0
    if size == 0 or found != [*due[:at], size, *due[at + 1 :]]:
        raise BadInput(f"{name}: {key} has the shape {found}, not [{', '.join(map(str, due))}]")
    return size
