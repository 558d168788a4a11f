"""A round robot on two wheels, in an arena."""
