"""Where a simulated robot moves: walls, solids, and the tiles and the line on the floor."""
