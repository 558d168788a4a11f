"""Worlds without a robot: the benchmarks of the literature."""
