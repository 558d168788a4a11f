"""The seam, and the real robots behind it. The simulated one is `sim.robot`."""
