"""The commands that deal with a brick, real or virtual."""
