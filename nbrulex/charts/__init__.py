"""Ordinary Altair charts of an explanation. None of them changes Altair's global settings."""

from nbrulex.charts.mistakes import disagreements
from nbrulex.charts.scatter import node_rows
from nbrulex.charts.size import fidelity_by_size
from nbrulex.charts.weights import weight_matrix

__all__ = ["disagreements", "fidelity_by_size", "node_rows", "weight_matrix"]
