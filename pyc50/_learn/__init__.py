"""The learners: each takes its arguments through the frame and the engine to a model."""
