"""Runs as the pages see them: what the live view and the report both draw from."""
