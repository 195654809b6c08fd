"""The four strings in which R keeps a model: `names`, `cost`, and `tree` or `rules`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from pyc50._columns.labels import number_text, r_text
from pyc50._engine.core.structures import FlatRules, FlatTree, NodeKind, Relation
from pyc50._fitted.cuts import number_at
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import TreeLayout, rules_of
from pyc50._fitted.scoring import stored_lift
from pyc50._fitted.single_precision import single
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.version import __version__

_CutText = Callable[[Predictor, float, int], str]
_SIGN = re.compile(r"([^0-9A-Za-z\s^\x80-\U0010ffff])")


def names_text(fit: Fit) -> str:
    schema = fit.schema
    label = fit.c50_control.label
    classes = ",".join(_escaped(r_text(label)) for label in schema.classes)
    lines = [f"| Generated using pyc50 {__version__}", f"| for {fit.learner}", f"{label}.", ""]
    lines.append(f"{label}: {'[ordered] ' if schema.ordered else ''}{classes}.")
    for predictor in schema.predictors:
        levels = ("[ordered]" if predictor.ordered else "") + ",".join(map(r_text, predictor.levels))
        lines.append(f"{_escaped(predictor.name)}: {levels if predictor.arity else 'continuous'}.")
    if fit.weighted:
        lines.append("case weight: continuous.")
    return _joined(lines)


def cost_text(fit: Fit) -> str:
    if fit.costs is None:
        return ""
    names = [r_text(fit.schema.classes[place]) for place in fit.costs.order]
    entries = zip(*fit.costs.listed.nonzero(), strict=True)
    return _joined(f"{names[i]}, {names[j]}: {number_text(fit.costs.scaled[i, j])}" for i, j in entries)


def classifiers_text(fit: Fit, *, from_origin: bool = False) -> str:
    """`from_origin` is for R, which is given predictors that are already measured from their origins."""
    control = fit.c50_control
    cut = partial(_cut, from_origin=from_origin)
    lines = [f'id="{fit.learner} by pyc50 {__version__}"']
    if fit.cost_table is not None:
        lines.append('costs="1"')
    if control.sample > 0:
        lines.append(f'sample="{single(control.sample):g}" init="{control.seed}"')
    lines.append(f'entries="{fit.trials.kept}"')
    for classifier in fit.classifiers:
        if isinstance(classifier, FlatTree):
            lines += _tree_lines(classifier, fit.schema, cut)
        else:
            lines += _rule_lines(classifier, fit.schema, cut)
    return _joined(lines)


def _tree_lines(tree: FlatTree, schema: Schema, cut: _CutText) -> Iterator[str]:
    layout = TreeLayout(tree, schema)
    pending = [0]
    while pending:
        node = layout.nodes[index := pending.pop()]
        line = f'type="{node.kind}" class={_quoted(schema.class_spellings[node.label])}'
        if node.cases > 0:
            line += ' freq="{}"'.format(",".join(f"{count:g}" for count in tree.dist[index].tolist()))
        if node.kind != NodeKind.LEAF:
            line += f' att={_quoted(schema.name_spellings[node.predictor])} forks="{node.forks}"'
        if node.kind == NodeKind.THRESHOLD:
            predictor = schema.predictors[node.predictor]
            line += f' cut="{cut(predictor, node.cut, 8)}"'
            if node.high > node.cut or node.low < node.high < node.cut:  # The latter once R has rounded it.
                line += "".join(f' {end}="{cut(predictor, getattr(node, end), 7)}"' for end in ("low", "mid", "high"))
        elif node.kind == NodeKind.SUBSET:
            line += "".join(f" {_elements(schema, node.predictor, group)}" for group in layout.groups(index))
        yield line
        pending += reversed(range(node.first, node.first + node.forks))


def _rule_lines(ruleset: FlatRules, schema: Schema, cut: _CutText) -> Iterator[str]:
    yield f'rules="{ruleset.size}" default={_quoted(schema.class_spellings[ruleset.default])}'
    for rule, tests in rules_of(ruleset, schema):
        figures = f'cover="{rule.cover:g}" ok="{rule.ok:g}" lift="{stored_lift(rule):g}"'
        yield f'conds="{rule.size}" {figures} class={_quoted(schema.class_spellings[rule.label])}'
        for test in tests:
            name = _quoted(schema.name_spellings[test.predictor])
            if test.relation == Relation.EQUALS:
                yield f'type="1" att={name} val={_quoted(schema.predictors[test.predictor].spellings[test.values[0]])}'
            elif test.relation == Relation.AMONG:
                yield f'type="3" att={name} {_elements(schema, test.predictor, test.values)}'
            else:
                side = "<" if test.relation == Relation.AT_MOST else ">"
                yield f'type="2" att={name} cut="{cut(schema.predictors[test.predictor], test.cut, 8)}" result="{side}"'


def _cut(predictor: Predictor, cut: float, digits: int, *, from_origin: bool) -> str:
    if not predictor.origin:
        return f"{cut:.{digits}g}"
    if from_origin:
        return f"{cut:.9g}"
    return repr(number_at(cut, predictor.origin)).removesuffix(".0")


def _elements(schema: Schema, predictor: int, values: Sequence[int]) -> str:
    spellings = schema.predictors[predictor].spellings
    return "elts=" + ",".join(_quoted(spellings[value]) for value in values or [1])  # R writes an empty set as N/A.


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _escaped(text: str) -> str:
    return _SIGN.sub(r"\\\1", text)


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
