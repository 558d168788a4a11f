"""Working with bricks from the laptop: checking, calibrating, and running a whole classroom of them."""
