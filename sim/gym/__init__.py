"""Gymnasium, both ways: its environments as our worlds, and our worlds as its environments."""
