"""PyTorch's modules and tensors, be they eager, scripted, frozen or exported."""

import sys
from functools import partial
from typing import Any

import numpy as np

from nbrulex.models.model import Model
from nbrulex.table.frames import Frame, as_pandas


def describe(module: Any, method: Any) -> Model | None:
    torch = sys.modules.get("torch")
    if not torch or (method and method.__name__ not in ("forward", "_wrapped_call_impl")):
        return None
    if isinstance(module, torch.export.ExportedProgram):
        module = module.module()
    return Model(partial(_run, torch, module)) if isinstance(module, torch.nn.Module) else None


def is_tensor(answers: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(answers, torch.Tensor)


def detached(answers: Any) -> Any:
    """NumPy takes no tensor that has a gradient, is on another device, or holds bfloat16."""
    if not is_tensor(answers):
        return answers
    answers = answers.detach().cpu()
    return answers.double() if answers.is_floating_point() else answers


def _run(torch: Any, module: Any, X: Frame) -> Any:
    """Runs a module in evaluation mode, and leaves each part in the mode that it had."""
    like, batch = _input_of(torch, module)
    values = as_pandas(X).to_numpy(dtype=np.float64, na_value=np.nan)
    rows = torch.tensor(values, dtype=like.dtype, device=like.device)
    modes = [(part, part.training) for part in module.modules() if hasattr(part, "training")]
    try:
        if modes and batch is None:  # A frozen or exported module keeps the mode that it had.
            module.eval()
        with torch.no_grad():
            if not batch:
                return module(rows)
            padded = torch.cat([rows, rows[:1].expand(-len(rows) % batch, -1)])
            return torch.cat([module(part) for part in padded.split(batch)])[: len(rows)]
    finally:
        for part, training in modes:
            part.training = training


def _input_of(torch: Any, module: Any) -> tuple[Any, int | None]:
    """A tensor like the module's input and, if it was exported, its batch size or 0 for any."""
    if isinstance(module, torch.fx.GraphModule):
        for node in module.graph.find_nodes(op="placeholder"):
            if (example := node.meta.get("val")) is not None:
                return example, example.shape[0] if isinstance(example.shape[0], int) else 0
    weights = list(module.parameters())
    if isinstance(module, torch.jit.ScriptModule) and not weights:  # Freezing makes constants.
        weights = list(module.code_with_constants[1].const_mapping.values())
    floats = (w for w in weights if is_tensor(w) and w.is_floating_point())
    return next(floats, torch.empty(0)), None
