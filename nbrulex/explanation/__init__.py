"""What users hold: a tree or a rule set, with its schema and its exports."""

from nbrulex.explanation.base import Explanation
from nbrulex.explanation.loading import load
from nbrulex.explanation.rules import RuleExplanation
from nbrulex.explanation.tree import TreeExplanation

__all__ = ["Explanation", "RuleExplanation", "TreeExplanation", "load"]
