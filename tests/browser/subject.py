"""The model and rows that the browser tests explore, here and in JupyterLab's kernel."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {
        "age": rng.integers(20, 80, 240),
        "dose": rng.random(240).round(2),
        "温度": rng.normal(37, 1, 240).round(1),
        "<b>soil</b>": rng.choice(["clay", "sand", "</script><img src=x>"], 240),
    }
)
X, X_TEST = ROWS[:200], ROWS[200:]


def model(rows):
    """No few m-of-n tests match this, so every setting has a say in the tree."""
    warmth = (rows["温度"] - 37) / 8
    on_sand = rows["dose"] + warmth > 0.6
    elsewhere = rows["age"] / 100 + rows["dose"] / 2 - warmth < 0.75
    return np.where(np.where(rows["<b>soil</b>"] == "sand", on_sand, elsewhere), "R&D", "sales")
