"""Simulated bodies: motors and sensors in continuous time."""
