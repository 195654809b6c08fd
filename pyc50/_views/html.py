"""A model in a notebook: a headline, and the leaves or rules of its first trial."""

from html import escape

from pyc50._columns.labels import text_of
from pyc50._model.fit import Fit
from pyc50._model.predict import predict_uncovered
from pyc50._text.last_stage import last_stage_facts
from pyc50._views.table import model_table
from pyc50._views.wording import count_text, parts_text

_MOST_ROWS = 100
_CELL = "padding:.25em .7em;border-bottom:1px solid rgba(128,128,128,.3);vertical-align:top;"
_TEXT, _NUMBER = f"{_CELL}text-align:left;overflow-wrap:anywhere", f"{_CELL}text-align:right;white-space:nowrap"
_ALIGNMENT = (_NUMBER, _TEXT, f"{_TEXT};min-width:7em", _NUMBER, _NUMBER, _NUMBER)


def model_html(fit: Fit) -> str:
    table, kept = model_table(fit, trials=1), fit.trials.kept
    kind = "ruleset" if fit.has_rules else "tree"
    title = f"{fit.learner} {kind}" + (f", boosted over {kept} trials" if kept > 1 else "")
    error = "unweighted training error" if fit.has_own_weights else "training error"
    errors, cases = fit.training.overall.errors, max(fit.training.cases, 1)
    facts = f"{fit.training.cases:,} cases, {len(fit.schema.predictors):,} predictors, {errors / cases:.1%} {error}"

    rows = [_row("th", ["Rule" if fit.has_rules else "Node", "Conditions", "Class", "Cover", "Errors", "Confidence"])]
    for _, number, conditions, _, label, cover, wrong, confidence, *_ in table.head(_MOST_ROWS).itertuples(index=False):
        figures = [
            count_text(cover),
            count_text(wrong),
            f"{confidence:.3f}",
        ]
        rows.append(_row("td", [str(number), conditions or "any row", text_of(label), *figures]))
    notes = [f"Default class: {text_of(fit.schema.classes[predict_uncovered(fit, 0)])}."] if fit.has_rules else []
    if "alone_probability" in table:
        alone = table.drop_duplicates("class")[["class", "alone_probability"]].itertuples(index=False)
        shares = ", ".join(f"{text_of(label)} {share:.3f}" for label, share in alone)
        notes.append(f"Where one rule alone holds, its class has the probability: {shares}.")
    notes += [f"{name}: {text}." for name, text in last_stage_facts(fit).items()]
    if len(table) > _MOST_ROWS:
        notes.append(f"The first {_MOST_ROWS} are shown; to_frame() has them all.")
    return (
        # The two classes stop MathJax from reading a `$` in a name as mathematics.
        '<div class="pyc50 tex2jax_ignore mathjax_ignore" style="font-family:sans-serif;font-size:14px">'
        f'<p style="margin:.3em 0"><strong>{title}</strong> &middot; {facts}</p>'
        f'<p style="margin:.3em 0;overflow-wrap:anywhere"><code>{escape(fit.call)}</code></p>'
        f"<details{' open' if len(table) <= 20 else ''}>"
        f"<summary>{parts_text(len(table), fit.has_rules)}{' in trial 0' if kept > 1 else ''}</summary>"
        f'<table style="border-collapse:collapse;table-layout:auto;font-size:inherit">{"".join(rows)}</table>'
        f"<p>{escape(' '.join(notes))}</p></details></div>"
    )


def _row(tag: str, cells: list[str]) -> str:
    shown = (text if len(text) <= 2000 else text[:2000] + "…" for text in cells)
    return (
        "<tr>"
        + "".join(
            f'<{tag} style="{style}">{escape(text)}</{tag}>' for style, text in zip(_ALIGNMENT, shown, strict=True)
        )
        + "</tr>"
    )
