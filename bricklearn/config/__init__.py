"""Reading and checking what users set up: settings, task files and calibrations."""
