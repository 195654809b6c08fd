"""From tables and formulas to the engine's arrays. It knows nothing of trees."""
