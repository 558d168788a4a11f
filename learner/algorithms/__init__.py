"""The learners, a module for each. learner/catalogue.py names them."""
