"""Finding the C5.0 models in one of R's objects, and what caret, parsnip or a workflow does to rows before them."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

from pyc50._columns.names import quoted_name
from pyc50._columns.numbers import ColumnKind
from pyc50._decode.decoder import Decoder
from pyc50._decode.learning import decoder_of_kind
from pyc50._decode.levels import LevelDecoder
from pyc50._files.r_language import to_expressions
from pyc50._files.r_objects import Language, Symbol, Vector, classes_of, member
from pyc50._files.r_recipes import baked
from pyc50._formula.design import Variable, imputed, model_matrix, only_column, scaled, shifted
from pyc50._formula.expressions import Call, Column, Constant, Expression, columns_of, substituted
from pyc50._support.checks import listing

_KINDS: dict[str, ColumnKind] = {
    "numeric": "numeric",
    "logical": "logical",
    "character": "factor",
    "factor": "factor",
    "ordered": "factor",
}
_ONLY_CHOOSE_COLUMNS = ("ignore", "remove", "zv", "nzv", "corr", "conditionalX")


@dataclass
class Preparation:
    """How to make the columns that a model was fitted to from a user's rows. None means that they are the same."""

    columns: dict[str, Expression] | None = None
    inputs: Mapping[str, Decoder] = field(default_factory=dict)
    dummies: dict[str, set[Expression]] = field(default_factory=dict)  # A factor may have the name of one of them.
    outcome: Any = None  # In R's language.

    def of(self, name: str, factors: Container[str] = ()) -> Expression:
        """`factors` are the columns that the model takes as such."""
        if self.columns is None:
            return Column(name)
        for spelling in (name, name.strip("`"), quoted_name(name)):
            if spelling in self.dummies and not (name in factors and spelling in self.columns):
                return only_column(name, self.dummies[spelling])
            if spelling in self.columns:
                return self.columns[spelling]
        raise ValueError(f"pyc50 cannot tell how R made its predictor {name!r}")


def models_in(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each model, bare or wrapped, under its name; within nested lists, the names are joined by `$`."""
    if "C5.0" in classes_of(inner_model(value)):
        yield "$".join(path), value
    elif isinstance(value, Vector) and value.is_list and inner_model(value) is value:
        if "names" in value.attributes:
            names = value.attributes["names"].texts()
        else:
            names = [""] * len(value.values)
        for place, (name, item) in enumerate(zip(names, value.values, strict=True), 1):
            yield from models_in(item, (*path, name or str(place)))


def inner_model(value: Any) -> Any:
    classes = classes_of(value)
    if "train" in classes:
        return member(value, "finalModel")
    if "workflow" in classes:
        return member(value, "fit", "fit", "fit")
    return member(value, "fit") if "model_fit" in classes else value


def preparation_of(value: Any) -> Preparation:
    classes = classes_of(value)
    if "train" in classes:
        return _caret(value)
    if "workflow" in classes:
        return _workflow(value)
    if "model_fit" in classes and (terms := member(value, "preproc", "terms")):
        return _from_terms(terms, member(value, "preproc", "xlevels"), member(value, "preproc", "options", "contrasts"))
    return Preparation()


def _caret(train: Vector) -> Preparation:
    if recipe := member(train, "recipe"):
        return _from_recipe(recipe)
    terms = member(train, "terms")
    steps = member(train, "preProcess")
    details = (member(train, name) for name in ("xlevels", "contrasts", "ptype"))
    prepared = _from_terms(terms, *details) if terms else Preparation()
    if steps is None:
        return prepared
    methods = {name: columns.texts() for name, columns in member(steps, "method").by_name().items() if columns}
    if unknown := methods.keys() - {"center", "scale", "range", "medianImpute", *_ONLY_CHOOSE_COLUMNS}:
        raise ValueError(f"its preProcess uses {listing(sorted(unknown))}, which pyc50 cannot repeat on new rows")

    touched = (name for method, names in methods.items() if method not in ("ignore", "remove") for name in names)
    columns = {name: prepared.of(name) for name in (*member(train, "finalModel", "xNames").texts(), *touched)}
    for name in methods.get("center", ()):
        columns[name] = shifted(columns[name], member(steps, "mean", name))
    for name in methods.get("scale", ()):
        columns[name] = scaled(columns[name], member(steps, "std", name))
    for name in methods.get("range", ()):
        least, most = member(steps, "ranges").matrix_columns()[name]
        low, high = member(steps, "rangeBounds").values
        columns[name] = scaled(shifted(columns[name], least), (most - least) / (high - low))
        if low:
            columns[name] = shifted(columns[name], -low)
    for name in methods.get("medianImpute", ()):
        columns[name] = imputed(columns[name], member(steps, "median", name))
    return replace(prepared, columns=columns, dummies={})


def _from_recipe(recipe: Vector) -> Preparation:
    roles = zip(*(member(recipe, "var_info", part).texts() for part in ("variable", "role")), strict=True)
    return Preparation(*baked(recipe), outcome=next((Symbol(name) for name, role in roles if role == "outcome"), None))


def _workflow(workflow: Vector) -> Preparation:
    actions = member(workflow, "post", "actions")
    if actions is not None and actions.values:
        raise ValueError(f"its workflow ends with {listing(actions.by_name())}, which pyc50 cannot repeat")
    blueprint = member(workflow, "pre", "mold", "blueprint")
    if recipe := member(blueprint, "recipe"):
        prepared = _from_recipe(recipe)
    elif terms := member(blueprint, "terms", "predictors"):
        columns = member(blueprint, "ptypes", "predictors").by_name()
        levels = {
            name: column.attributes["levels"] for name, column in columns.items() if "levels" in column.attributes
        }
        levels |= member(blueprint, "levels").by_name() if member(blueprint, "levels") else {}
        prepared = _from_terms(terms, Vector.named(levels), None, member(blueprint, "ptypes", "predictors"))
        outcomes = member(blueprint, "terms", "outcomes")
        prepared.outcome = outcomes and outcomes.attributes["predvars"].arguments[0][1]
    else:
        prepared = Preparation()

    # The model may have a formula of its own, of the prepared columns.
    inner = preparation_of(member(workflow, "fit", "fit"))
    if inner.columns is None:
        return prepared
    source = partial(prepared.of, factors=[name for name, each in inner.inputs.items() if each.kind == "factor"])
    columns = {name: substituted(e, source) for name, e in inner.columns.items()}
    dummies = {name: {substituted(e, source) for e in each} for name, each in inner.dummies.items()}
    return replace(prepared, columns=columns, dummies=dummies)


def _from_terms(
    terms: Language, xlevels: Vector | None, contrasts: Vector | None, example: Vector | None = None
) -> Preparation:
    """Every column that R could have made of a formula: its variables, and their dummy columns in either coding.

    `example` is a table with the types of the columns, if R kept one.
    """
    for name, kind in contrasts.by_name().items() if contrasts else ():
        if kind.values[:1] not in ([b"contr.treatment"], [b"contr.poly"]):
            raise ValueError(f"{name!r} has contrasts other than R's usual ones")
    classes = {name: kind.decode() for name, kind in terms.attributes["dataClasses"].by_name().items()}
    if xlevels:
        levels = {name: values.texts() for name, values in xlevels.by_name().items()}
    else:
        levels = {}
    dated = {
        name: classes_of(column)[0]
        for name, column in (example.by_name() if example else {}).items()
        if {"Date", "POSIXct"} & set(classes_of(column))
    }
    incidence = terms.attributes["factors"]
    has_outcome = terms.attributes["response"].values[0]
    if incidence.values:
        labels = incidence.attributes["dimnames"].values[0].texts()
    else:
        labels = list(classes)
    variables = {}
    whole_columns = {}
    inputs = {name: decoder_of_kind(name, "date", verbatim=True) for name in dated}
    rows = list(zip(labels, classes.items(), terms.attributes["predvars"].arguments, strict=False))
    for label, (name, kind), (_, language) in rows[has_outcome:]:
        expressions = [_counted_as_in_r(name, expression, dated) for expression in to_expressions(language)]
        own: Any = [False, True] if kind == "logical" else levels.get(name)
        variables[label] = Variable(expressions, own, kind == "ordered")
        if len(expressions) == 1:
            whole_columns[name] = expressions[0]
        if expressions == [Column(name)] and kind in _KINDS:
            decoder = decoder_of_kind(name, "factor" if name in levels else _KINDS[kind], verbatim=True)
            if isinstance(decoder, LevelDecoder) and decoder.kind != "logical":
                decoder = replace(decoder, levels=tuple(levels.get(name, ())), ordered=kind == "ordered", closed=True)
            inputs[name] = decoder

    terms_used = incidence.matrix_columns().values() if incidence.values else ()
    used = [[label for label, n in zip(labels, column, strict=True) if n] for column in terms_used]
    codings = [term for names in used for term in _every_coding(names, variables)]
    outcome = rows[0][2][1] if has_outcome else None
    return Preparation(whole_columns, inputs, model_matrix(variables, codings, from_r=True), outcome)


def _counted_as_in_r(name: str, expression: Expression, dated: dict[str, str]) -> Expression:
    """R counts a Date in days, as we do, but a POSIXct in seconds, and the time between two in any unit."""
    for column, kind in dated.items():
        days = Call("as.numeric", (Column(column),))
        if expression in (Column(column), days):
            return days if kind == "Date" else Call("*", (days, Constant(86400)))
        if kind != "Date" and column in columns_of(expression):
            raise ValueError(f"its formula has {name}, which pyc50 cannot compute from a POSIXct as R does")
    return expression


def _every_coding(names: list[str], variables: dict[str, Variable]) -> Iterator[list[tuple[str, bool]]]:
    """An unordered factor's columns for every level include those for all but the first."""
    choices = [(True, False) if variables[name].ordered else (True,) for name in names]
    return (list(zip(names, wholes, strict=True)) for wholes in product(*choices))
