"""caret: its splitters, its confusion matrix, and `train` for C5.0's four methods.

For `train`, read `train` first. It takes a `control` and a `grid`, has `resampling` fit and `summaries` score each
candidate, and returns a `result`, which `printing` shows.
"""
