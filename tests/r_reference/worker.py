"""Embeds R with rpy2, and answers each line of JSON from session.py with another."""

import json
import os
import sys
from pathlib import Path

os.environ.setdefault("RPY2_CFFI_MODE", "ABI")
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)  # Whatever R prints stays out of the replies.

from rpy2 import robjects as ro  # noqa: E402


def to_r(value):
    if not isinstance(value, dict):
        return ro.NULL if value is None else value
    kind, values = value["kind"], value["values"]
    if kind == "factor":
        levels = ro.StrVector(value["levels"])
        return ro.r["factor"](ro.IntVector(values), ro.r["seq_along"](levels), levels, ordered=value["ordered"])
    if kind == "numeric":
        return ro.r("function(x) replace(x, is.nan(x), NA)")(ro.FloatVector(values))
    if kind == "character":
        return ro.StrVector([ro.NA_Character if text is None else text for text in values])
    items = ro.ListVector({name: to_r(item) for name, item in values.items()}) if values else ro.r["list"]()
    return items if kind == "list" else ro.r["list2DF"](items)


ro.r(Path(__file__).with_name("session.R").read_text())
for line in sys.stdin:
    request = json.loads(line)
    for name, value in request["variables"].items():
        ro.globalenv[name] = to_r(value)
    print(ro.r["isolated"](request["code"])[0], file=replies, flush=True)
