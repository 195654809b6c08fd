"""Estimating a learner's accuracy on rows it has not seen, and choosing its options by that."""
