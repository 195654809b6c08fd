"""The page itself, with its style, its scripts and its contents."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

from pyc50._fitted.fit import Fit
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.report.contents import contents_of


def report_page(fit: Fit, labelled: LabelledRows | None) -> str:
    parts = ("html", "css", "elements.js", "filter.js", "model.js", "judgement.js")
    template, style, *scripts = (files(__package__).joinpath(f"page.{part}").read_text("utf-8") for part in parts)
    script = "\n".join(scripts)
    contents = contents_of(fit, labelled)
    return Template(template).substitute(
        title=escape(contents["title"]).encode("ascii", "xmlcharrefreplace").decode(),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        contents=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )
