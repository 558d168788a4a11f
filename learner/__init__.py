"""Learners, and the loop that runs them. Plain Python 3.5, so that they run on the brick."""

__version__ = "0.2.0"  # of all bricklearn; it stands here because this package goes everywhere
