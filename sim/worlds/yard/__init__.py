"""The steel yard in which the cranes work."""
