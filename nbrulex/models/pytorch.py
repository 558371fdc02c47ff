"""PyTorch's modules and tensors. Nothing here imports PyTorch."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nbrulex.table.frames import Frame, as_pandas


def predictor(model: Any) -> Callable[[Frame], Any] | None:
    torch = sys.modules.get("torch")
    return partial(_run, torch, model) if torch and isinstance(model, torch.nn.Module) else None


def detached(answers: Any) -> Any:
    """NumPy takes no tensor that has a gradient, is on another device, or holds bfloat16."""
    torch = sys.modules.get("torch")
    if torch and isinstance(answers, torch.Tensor):
        answers = answers.detach().cpu()
        return answers.double() if answers.is_floating_point() else answers
    return answers


def _run(torch: Any, module: Any, X: Frame) -> Any:
    """Runs a module in evaluation mode, and leaves each part in the mode that it had."""
    like = next(module.parameters(), torch.empty(0))
    values = as_pandas(X).to_numpy(dtype=np.float64, na_value=np.nan)
    modes = [(part, part.training) for part in module.modules()]
    module.eval()
    try:
        with torch.no_grad():
            return module(torch.tensor(values, dtype=like.dtype, device=like.device))
    finally:
        for part, training in modes:
            part.training = training
