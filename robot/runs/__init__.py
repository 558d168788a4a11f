"""A run's folder: carrying out its plan, writing its log, and reading that back."""
