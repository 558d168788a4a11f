"""Run folders on the laptop: making, resuming, replaying, exporting and analysing them."""

WORTH_COMPILING = 20_000  # steps; below that, starting Numba takes longer than it saves
