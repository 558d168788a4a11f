"""The default `ps`: Profit Sharing with patient selection, and the two estimates that guide it."""
