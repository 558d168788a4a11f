"""A brick with LEGO's own firmware, driven from the laptop."""
