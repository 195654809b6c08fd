"""The names in a saved model. docs/format.md specifies the format.

Each table goes from a key in the file, which can never change, to the field that holds it in the code, which may.
"""

FORMAT = "pyc50 model"
VERSION = 5

NODE_KEYS = {
    "kind": "kind",
    "predictor": "predictor",
    "label": "label",
    "first": "first",
    "forks": "forks",
    "route": "route",
    "cases": "cases",
    "errors": "errors",
    "cut": "cut",
    "low": "low",
    "mid": "mid",
    "high": "high",
}
RULE_KEYS = {
    "label": "label",
    "vote": "vote",
    "first": "first",
    "size": "size",
    "cover": "cover",
    "ok": "ok",
    "prior": "prior",
}
CARD_RULE_KEYS = {"label": "label", "points": "vote", "first": "first", "size": "size", "cover": "cover"}
CONDITION_KEYS = {"relation": "relation", "predictor": "predictor", "value": "value", "cut": "cut"}

# The options have public names, which cannot change either.
CONTROL_KEYS = {
    "C5.0": (
        *("subset", "bands", "winnow", "noGlobalPruning", "CF", "minCases", "fuzzyThreshold", "sample", "seed"),
        *("earlyStopping", "label", "bug_compatible", "maxDepth"),
    ),
    "ID3": ("minCases", "minGain", "maxDepth"),
    "C4.5": ("CF", "minCases", "minGain", "maxDepth", "prune"),
    "scorecard": ("size", "max_conditions", "monotone"),
}
