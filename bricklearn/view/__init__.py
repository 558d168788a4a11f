"""The live view and the grid playground: a server on loopback for the pages in bricklearn/web."""
