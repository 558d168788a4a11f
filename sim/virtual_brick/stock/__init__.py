"""What stands in for the stock firmware, and its serial port."""
