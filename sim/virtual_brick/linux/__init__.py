"""What stands in for ev3dev's Linux: sysfs, the console runner, the network and SSH."""
