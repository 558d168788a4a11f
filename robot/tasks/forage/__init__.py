"""Food-seeking (Miyazaki, Kimura and Kobayashi 1999, section 4.2)."""
