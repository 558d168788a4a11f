"""Runs our plain classes as machine code, through Numba, with no second implementation."""

from sim.compiler.twin import Twin, compilable

__all__ = ["Twin", "compilable"]
