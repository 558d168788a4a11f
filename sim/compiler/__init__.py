"""Runs our plain classes as machine code, through Numba, with no second implementation."""

from sim.compiler.notice import announcing
from sim.compiler.twin import Twin

__all__ = ["Twin", "announcing"]
