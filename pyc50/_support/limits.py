"""The largest inputs pyc50 accepts. docs/limits.md gives the reasons."""

MAX_ROWS = 1_000_000_000
MAX_CLASSES = 1_000
MAX_LEVELS = 10_000
MAX_TRIALS = 100
MAX_CARD_RULES = 100
MAX_CARD_CONDITIONS = 10  # In a rule that `scorecard` finds.
MAX_FORMULA_NESTING = 100
MAX_LINE_BYTES = 1 << 25
MAX_MODEL_BYTES = 1 << 30
MAX_GRID_POINTS = 10_000
MAX_GROUPS = 1000  # That `evaluate` reports on.
