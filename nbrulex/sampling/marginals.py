"""TREPAN's queries: each feature drawn from its own distribution, exactly, under a path's tests."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN
from nbrulex.table.arrays import Array, Floats, Ints
from nbrulex.table.features import Domain

GRID = 1024
"""A kernel density is held as its mass at this many points, far closer than the kernel is wide."""


def marginal(values: Floats, domain: Domain) -> tuple[Floats, Floats]:
    """The values that a query may have, and their probabilities."""
    known = values[~np.isnan(values)]
    if domain.categorical or domain.low == domain.high:
        support, counts = np.unique(known, return_counts=True)
        mass = counts.astype(np.float64)
    else:
        unit = 2 if np.isinf(domain.high - domain.low) else 1  # Half of any range fits a float.
        low, high = domain.low / unit, domain.high / unit
        span = high - low
        points = int(min(span + 1, GRID)) if domain.whole else GRID
        support = domain.snap(unit * np.linspace(low, high, points))
        nearest = np.rint((domain.snap(known) / unit - low) / span * (points - 1)).astype(np.intp)
        mass = np.bincount(nearest, minlength=points).astype(np.float64)
        # The width is 1/√n of the range. Reflecting at the ends keeps the mass inside it.
        mass = gaussian_filter1d(mass, (points - 1) / np.sqrt(len(known)), mode="reflect")
    if len(known) < len(values):
        support, mass = np.append(support, np.nan), np.append(mass, len(values) - len(known))
    return support, mass / mass.sum()


class Marginals:
    def __init__(self, X: Floats, domains: Sequence[Domain]) -> None:
        fitted = [marginal(values, domain) for values, domain in zip(X, domains, strict=True)]
        self.support = {feature: support for feature, (support, _) in enumerate(fitted)}
        self.mass = [mass for _, mass in fitted]

    def draw(self, n: int, constraints: Iterable[MofN], rng: np.random.Generator) -> Floats:
        """`n` instances that satisfy every constraint, or none if no instance can.

        The disjunctive constraints must share no feature, which makes them independent.
        """
        if n == 0:
            return np.empty((len(self.mass), 0))
        mass = dict(enumerate(self.mass))
        disjunctive = []
        for test in constraints:
            if test.m < test.n:
                disjunctive.append(test)
                continue
            for condition in test.conditions:
                feature = _number(condition)
                mass[feature] = mass[feature] * condition.holds(self.support)
        X = np.empty((len(mass), n))
        for test in disjunctive:
            if not self._draw_test(test, mass, X, rng):
                return X[:, :0]
        for feature, weights in mass.items():
            if not weights.any():
                return X[:, :0]
            X[feature] = _choose(self.support[feature], weights, n, rng)
        return X

    def _draw_test(
        self, test: MofN, mass: dict[int, Floats], X: Floats, rng: np.random.Generator
    ) -> bool:
        """Fills in the test's features, and takes them out of `mass`."""
        # Two conditions on one feature are not independent, so count per feature.
        holding: dict[int, Ints] = {}
        for condition in test.conditions:
            feature = _number(condition)
            holding[feature] = holding.get(feature, 0) + condition.holds(self.support).astype(
                np.intp
            )
        by_count = [np.bincount(count, mass[feature]) for feature, count in holding.items()]

        # enough[i][r] is proportional to the chance that features i, i + 1, ... supply r or more.
        needs = np.arange(test.m + 1)
        enough = [(needs == 0).astype(np.float64)]
        for chances in reversed(by_count):
            enough.insert(0, _outcomes(needs, chances, enough[0]).sum(axis=1))
        if enough[0][test.m] == 0:
            return False

        needed = np.full(X.shape[1], test.m)
        for (feature, count), chances, rest in zip(
            holding.items(), by_count, enough[1:], strict=True
        ):
            bounds = _outcomes(needs, chances, rest).cumsum(axis=1).T.take(needed, axis=1)
            supplied = (bounds[:-1] <= rng.random(len(needed)) * bounds[-1]).sum(axis=0)
            weights = mass.pop(feature)
            for k in np.flatnonzero(np.bincount(supplied)):
                which = np.flatnonzero(supplied == k)
                fitting = count == k
                values = self.support[feature][fitting]
                X[feature][which] = _choose(values, weights[fitting], len(which), rng)
            needed = np.maximum(needed - supplied, 0)
        return True


def _outcomes(needs: Ints, chances: Array, rest: Floats) -> Array:
    """For each need, the chance that this feature supplies k and the later ones supply the rest."""
    return np.asarray(chances * rest[np.maximum(needs[:, None] - np.arange(len(chances)), 0)])


def _choose(support: Floats, weights: Floats, n: int, rng: np.random.Generator) -> Array:
    if len(support) == 1:
        return support.repeat(n)
    bounds = weights.cumsum()
    places = rng.random(n) * bounds[-1]
    if n < 500 or len(support) < 64:
        return np.asarray(support[bounds.searchsorted(places, side="right")])
    # A long list is searched several times faster in order, even with the shuffle afterwards.
    return rng.permutation(support[bounds.searchsorted(np.sort(places), side="right")])


def _number(condition: Condition) -> int:
    assert isinstance(condition.feature, int)
    return condition.feature
