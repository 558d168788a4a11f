"""Learners, and the loop that runs them. Plain Python 3.5, so that they run on the brick."""
