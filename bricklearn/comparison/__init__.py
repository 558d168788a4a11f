"""Many seeds of several learners on one task."""

from bricklearn.comparison.results import Result
from bricklearn.comparison.runner import compare

__all__ = ["Result", "compare"]
