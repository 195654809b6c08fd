"""The report: a `Fit`, and perhaps new rows, in; one page that needs no other file, out.

`contents` gathers what it shows, as JSON. `page.js` builds the page from that within `page.html`, and puts every text
of the user's in as text, never as markup.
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
    template, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    contents = contents_of(fit, labelled)
    return Template(template).substitute(
        title=escape(contents["title"]).encode("ascii", "xmlcharrefreplace").decode(),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        contents=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )
