"""What users write: reading their files, tracing their mistakes, and running a learner of their own."""
