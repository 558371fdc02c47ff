"""Logistic regression on the few conditions that serve it best.

Each round takes the loss as the quadratic of Newton's method. On that, adding, dropping or
exchanging a condition is scored exactly and without another pass over the instances.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nbrulex.table.arrays import Array, Floats, Ints
from nbrulex.trees.refined import tuning


class Problem(NamedTuple):
    rows: Callable[[Ints], Array]
    """For these instances, a row each: whether each candidate holds."""
    column: Callable[[int], Array]
    """Whether a candidate holds, for each instance."""
    targets: Array
    weights: Array
    features: Ints
    """Of each candidate."""


class Fit(NamedTuple):
    chosen: list[int]
    coefficients: Array
    """The intercept comes first."""


def sparse_logistic(problem: Problem, most: int) -> Fit:
    """With at most `most` candidates."""
    best = fit = Fit([], np.zeros(1))
    least = np.inf
    for _ in range(tuning.FIT_ROUNDS + most // 4):
        fit, sums, loss = _refitted(problem, fit)
        if loss >= least * (1 - tuning.ROUND_GAIN):
            break
        best, least, n = fit, loss, len(fit.chosen)
        size = min(most, max(int(tuning.GROWTH * n), n + tuning.FIRST_CONDITIONS))
        chosen = _reselected(problem, fit, sums, size)
        if set(chosen.chosen) == set(fit.chosen):
            break
        fit = chosen
    return best


def _refitted(problem: Problem, fit: Fit) -> tuple[Fit, Array, float]:
    """By Newton's method, with each instance's sum and the loss."""
    targets, weights = problem.targets, problem.weights
    X = np.array([np.ones(len(targets)), *map(problem.column, fit.chosen)], np.float32)
    ridge = tuning.RIDGE * np.eye(len(X))

    def loss_at(beta: Array) -> tuple[Array, float]:
        sums = beta.astype(np.float32) @ X
        each = np.maximum(sums, 0) + np.log1p(np.exp(-np.abs(sums))) - targets * sums
        return sums, float(weights @ each + beta @ ridge @ beta / 2)

    beta = fit.coefficients
    sums, loss = loss_at(beta)
    for _ in range(12):
        chance = 0.5 + 0.5 * np.tanh(0.5 * sums)
        curved = X * (weights * chance * (1 - chance))
        slope = X @ (weights * (targets - chance)) - ridge @ beta
        step = np.linalg.solve(curved @ X.T + ridge, slope)
        if step @ slope < tuning.NEWTON_GAIN * loss:
            break
        for _ in range(8):
            new_sums, new_loss = loss_at(beta + step)
            if new_loss < loss:
                beta, sums, loss = beta + step, new_sums, new_loss
                break
            step /= 3
    return Fit(fit.chosen, beta), sums, loss


def _reselected(problem: Problem, fit: Fit, sums: Array, size: int) -> Fit:
    """The best `size` candidates on the quadratic at `fit`, from a shortlist."""
    chance = 0.5 + 0.5 * np.tanh(0.5 * sums)
    slope, curvature = problem.targets - chance, chance * (1 - chance)
    curvature = np.maximum(curvature, tuning.LEAST_CURVATURE * np.abs(slope))
    # Instances that are far on their own side have no say, and most are.
    share = np.minimum(curvature * problem.weights / tuning.SAMPLED_BELOW, 1)
    share *= min(tuning.MOST_SAMPLED / max(share.sum(), 1), 1)
    active = np.flatnonzero(np.diff(np.cumsum(share, dtype=float).astype(int), prepend=0))
    weights = problem.weights[active] / share[active]
    slope, curvature = slope[active] * weights, curvature[active] * weights
    X = problem.rows(active)
    own = np.column_stack([np.ones(len(X), np.float32), X[:, fit.chosen]])
    products = (np.column_stack([own * curvature[:, None], slope]).T @ X).astype(float)
    cross, slopes = products[:-1], products[-1]
    inner = np.column_stack([own.T @ curvature, cross[:, fit.chosen]])
    # In terms of these, the quadratic's minimum solves the normal equations.
    right = slopes + fit.coefficients @ cross
    own_right = own.T @ slope + inner @ fit.coefficients
    adds, _, swaps = _moves(inner, own_right, cross, cross[0], right)
    promise = np.maximum(adds, swaps.max(axis=0, initial=0))
    promise[fit.chosen] = np.inf
    listed = np.argsort(-promise, kind="stable")[: len(fit.chosen) + tuning.SHORTLIST]

    X = np.column_stack([own[:, 0], X[:, listed]]) * np.sqrt(curvature)[:, None]
    gram, right = (X.T @ X).astype(float), np.append(own_right[0], right[listed])
    features = np.append(-1, problem.features[listed])
    places = _best_subset(gram, right, features, list(range(len(fit.chosen) + 1)), size)
    inner = gram[np.ix_(places, places)] + tuning.RIDGE * np.eye(len(places))
    return Fit(
        listed[np.array(places[1:], int) - 1].tolist(), np.linalg.solve(inner, right[places])
    )


def _best_subset(
    gram: Floats, right: Floats, features: Ints, places: list[int], size: int
) -> list[int]:
    """Adds the best candidates up to `size`, and makes exchanges while they gain.

    Place 0 is the intercept, which stays.
    """
    for _ in range(2 * size + 5):
        cross = gram[places]
        adds, drops, swaps = _moves(cross[:, places], right[places], cross, gram.diagonal(), right)
        uses = features[places][:, None] == features
        adds[places], swaps[:, places] = 0, -np.inf
        # A column that is new to the table must gain more than a further cut of an old one.
        toll = (1 - 1 / tuning.NEW_COLUMN) * (drops.min(initial=np.inf) if len(drops) else 0)
        adds /= np.where(uses.any(axis=0), 1, tuning.NEW_COLUMN)
        others = uses.sum(axis=0) - uses[1:]
        alone = uses.sum(axis=0)[places[1:]] == 1
        swaps -= toll * ((others == 0).astype(float) - alone[:, None])
        if len(places) <= size and adds.max() > tuning.LEAST_MOVE:
            places.append(int(adds.argmax()))
        elif swaps.size and swaps.max() > tuning.LEAST_MOVE:
            out, into = np.unravel_index(swaps.argmax(), swaps.shape)
            places[1 + int(out)] = int(into)
        else:
            break
    return places


def _moves(
    inner: Array, own_right: Array, cross: Array, diagonal: Array, right: Array
) -> tuple[Array, Array, Array]:
    """Twice the loss saved by adding each candidate, lost by each drop, and saved by each swap."""
    inverse = np.linalg.inv(inner + tuning.RIDGE * np.eye(len(inner)))
    beta, projected = inverse @ own_right, inverse @ cross
    residual = right - beta @ cross
    spread = np.maximum(diagonal - (cross * projected).sum(axis=0), 0) + tuning.RIDGE
    variance, projected = inverse.diagonal()[1:, None], projected[1:]
    drops = beta[1:, None] ** 2 / variance
    freed = residual + projected * beta[1:, None] / variance
    swaps = freed**2 / (spread + projected**2 / variance) - drops
    return residual**2 / spread, drops[:, 0], swaps
