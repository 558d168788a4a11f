"""An infrared beacon, turned into the brightness that a lamp in its place would have."""

HALF_VIEW = 12  # of the sensor's 25 to each side
ARM_LENGTH = 2  # the sensor's distance with the beacon against the bumper
SOFTENING = 6


def beacon_light(heading: int, distance: int) -> int:
    """0 to 100, from an IR-SEEK heading (-25 to 25) and distance (0 to 100; negative for no beacon)."""
    if distance < 0 or abs(heading) >= HALF_VIEW:
        return 0
    nearness = (ARM_LENGTH + SOFTENING) / (max(distance, ARM_LENGTH) + SOFTENING)
    return int(100 * nearness * (1.0 - heading * heading / (HALF_VIEW * HALF_VIEW)))
