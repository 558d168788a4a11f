"""Where a simulated robot moves: walls, solids and the line on the floor."""
