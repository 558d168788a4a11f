"""The laptop's side: command line, settings, experiments, reports and the web view."""
