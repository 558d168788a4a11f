"""What only a robot on two wheels does: driving, getting free, and learning its commands."""
