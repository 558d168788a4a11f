"""`planner`: counts what it has seen, doubts the counts as far as the world is noisy, and plans."""
