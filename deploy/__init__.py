"""Getting code onto a brick over SSH, and runs back from it."""
