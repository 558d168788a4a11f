"""What a run has learned, and carrying that into another."""
