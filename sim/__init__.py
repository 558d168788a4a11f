"""Simulated robots and worlds, and the compiler that makes them fast."""
