"""The report: a `Fit`, and perhaps new rows, in; one page that needs no other file, out.

`contents` and `judgement` gather what it shows, as JSON. The scripts build the page from that within `page.html`, and
put every text of the user's in as text, never as markup.
"""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

from pyc50._model.fit import Fit
from pyc50._views.labelled_rows import LabelledRows
from pyc50._views.report.contents import contents_of


def report_page(fit: Fit, labelled: LabelledRows | None) -> str:
    parts = ("html", "css", "elements.js", "filter.js", "model.js", "judgement.js")
    template, style, *scripts = (files(__name__).joinpath(f"page.{part}").read_text("utf-8") for part in parts)
    script = "\n".join(scripts)
    contents = contents_of(fit, labelled)
    return Template(template).substitute(
        title=escape(contents["title"]).encode("ascii", "xmlcharrefreplace").decode(),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        contents=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )
