"""Carrying out the actions of a task file, as loops of pulses. All but `__init__` compiles, unless noted."""
