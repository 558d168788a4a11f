"""Everything between a learner and an EV3. Plain Python 3.5, so that it runs on the brick."""
