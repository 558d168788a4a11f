"""What several learners are built from: selection rules, traces, models and planning."""
