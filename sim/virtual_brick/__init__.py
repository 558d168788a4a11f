"""One simulated body behind the two interfaces of a real brick: SSH to ev3dev, and a serial port."""
