"""A model in a notebook: a headline, and the leaves or rules of its first trial."""

from html import escape

from pyc50._columns.labels import text_of
from pyc50._fitted.fit import Fit
from pyc50._text.last_stage import last_stage_facts
from pyc50._views.kinds import view_of
from pyc50._views.wording import count_text

_MOST_ROWS = 100
_CELL = "padding:.25em .7em;border-bottom:1px solid rgba(128,128,128,.3);vertical-align:top;"
_TEXT = f"{_CELL}text-align:left;overflow-wrap:anywhere"
_NUMBER = f"{_CELL}text-align:right;white-space:nowrap"
_ALIGNMENT = (_NUMBER, _TEXT, f"{_TEXT};min-width:7em", _NUMBER, _NUMBER, _NUMBER)


def model_html(fit: Fit) -> str:
    view = view_of(fit)
    table = view.table(trials=1)
    title = view.title.removeprefix("boosted ")
    size = view.size_text(view.entries_in(table))
    if fit.trials.kept > 1:
        title += f", boosted over {fit.trials.kept} trials"
        size += " in trial 0"
    error = "unweighted training error" if fit.has_own_weights else "training error"
    rate = fit.training.overall.errors / max(fit.training.cases, 1)
    facts = f"{fit.training.cases:,} cases, {len(fit.schema.predictors):,} predictors, {rate:.1%} {error}"

    shown = [view.numbered_as, "conditions", "class", *view.notebook_figures]
    rows = [_row("th", [name.capitalize() for name in shown])]
    for entry in table.head(_MOST_ROWS).to_dict("records"):
        figures = [_figure(name, entry[name]) for name in view.notebook_figures]
        number = str(entry[view.numbered_as] or "base")
        rows.append(_row("td", [number, entry["conditions"] or "any row", text_of(entry["class"]), *figures]))
    notes = view.notes()
    notes += [f"{name}: {text}." for name, text in last_stage_facts(fit).items()]
    if len(table) > _MOST_ROWS:
        notes.append(f"The first {_MOST_ROWS} are shown; to_frame() has them all.")
    return (
        # The two classes stop MathJax from reading a `$` in a name as mathematics.
        '<div class="pyc50 tex2jax_ignore mathjax_ignore" style="font-family:sans-serif;font-size:14px">'
        f'<p style="margin:.3em 0"><strong>{title}</strong> &middot; {facts}</p>'
        f'<p style="margin:.3em 0;overflow-wrap:anywhere"><code>{escape(fit.call)}</code></p>'
        f"<details{' open' if view.entries_in(table) <= 20 else ''}>"
        f"<summary>{size}</summary>"
        f'<table style="border-collapse:collapse;table-layout:auto;font-size:inherit">{"".join(rows)}</table>'
        f"<p>{escape(' '.join(notes))}</p></details></div>"
    )


def _figure(name: str, value: float) -> str:
    if name == "points":
        return f"{value:+.0f}"
    return f"{value:.3f}" if name == "confidence" else count_text(value)


def _row(tag: str, texts: list[str]) -> str:
    cells = []
    for style, text in zip(_ALIGNMENT, texts, strict=False):
        if len(text) > 2000:
            text = text[:2000] + "…"
        cells.append(f'<{tag} style="{style}">{escape(text)}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"
