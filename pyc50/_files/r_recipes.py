"""A trained recipe of tidymodels', as expressions."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pyc50._columns.names import make_name
from pyc50._decode.levels import LevelDecoder
from pyc50._files.r_objects import Vector, classes_of, member
from pyc50._formula.design import Variable, code, imputed, scaled, shifted
from pyc50._formula.expressions import Call, Column, Constant, Expression

_ONLY_REMOVE_COLUMNS = ("step_rm", "step_zv", "step_nzv", "step_corr", "step_lincomb", "step_filter_missing")


def baked(recipe: Vector) -> tuple[dict[str, Expression], dict[str, LevelDecoder]]:
    """How to make each column that the recipe gives, and what is known of those that it takes."""
    table = _Table(recipe)
    for step in getattr(member(recipe, "steps"), "values", ()):
        name = classes_of(step)[0]
        if _one(step, "skip") or name in _ONLY_REMOVE_COLUMNS:
            continue
        option = "signed = TRUE" if name == "step_log" and _one(step, "signed") else ""
        if option or not hasattr(table, name):
            raise ValueError(f"its recipe has {name}({option}), which pyc50 cannot repeat on new rows")
        getattr(table, name)(step)
    return {name: variable.columns[0] for name, variable in table.variables.items()}, table.inputs


def _one(step: Vector, name: str) -> Any:
    value = getattr(member(step, name), "values", [None])[0]
    return value.decode() if isinstance(value, bytes) else value


def _each(step: Vector, name: str) -> dict[str, Any]:
    """A value for each column, whether the step holds them in a vector or in a list."""
    values = member(step, name).by_name() if member(step, name) else {}
    values = {column: value.values[0] if isinstance(value, Vector) else value for column, value in values.items()}
    return {column: value.decode() if isinstance(value, bytes) else value for column, value in values.items()}


class _Table:
    """The columns as the steps so far have left them. Each method takes the step of its name."""

    def __init__(self, recipe: Vector) -> None:
        self.variables: dict[str, Variable] = {}
        self.inputs: dict[str, LevelDecoder] = {}
        for name in member(recipe, "var_info", "variable").texts():
            declared = member(recipe, "orig_lvls", name)
            levels = member(declared, "values")
            if levels and all(isinstance(level, bytes) for level in levels.values):
                self.variables[name] = Variable([Column(name)], levels.texts(), bool(_one(declared, "ordered")))
                self.inputs[name] = LevelDecoder(name, verbatim=True, is_factor=True, levels=tuple(levels.texts()))
            else:
                self.variables[name] = Variable([Column(name)])

    def _change(self, name: str, function: Callable[..., Expression], *arguments: Any, levels: Any = None) -> None:
        old = self.variables[name]
        self.variables[name] = Variable([function(old.columns[0], *arguments)], levels or old.levels, old.ordered)

    def step_center(self, step: Vector) -> None:
        for name, mean in _each(step, "means").items():
            self._change(name, shifted, mean)

    def step_scale(self, step: Vector) -> None:
        for name, sd in _each(step, "sds").items():
            self._change(name, scaled, sd)

    def step_normalize(self, step: Vector) -> None:
        self.step_center(step)
        self.step_scale(step)

    def step_range(self, step: Vector) -> None:
        low = _one(step, "min")
        high = _one(step, "max")

        def ranged(x: Expression, least: float, most: float) -> Expression:
            x = shifted(scaled(Call("*", (shifted(x, least), Constant(high - low))), most - least), -low)
            clips = _one(step, "clipping") is not False
            if clips:
                return Call("pmin", (Call("pmax", (x, Constant(low))), Constant(high)))
            return x

        for name, ends in member(step, "ranges").matrix_columns().items():
            self._change(name, ranged, *ends)

    def step_log(self, step: Vector) -> None:
        base = _one(step, "base")
        function, more = {math.e: ("log", ()), 2: ("log2", ()), 10: ("log10", ())}.get(base, ("log", (Constant(base),)))
        for name in member(step, "columns").texts():
            self._change(name, lambda x: Call(function, (shifted(x, -_one(step, "offset")), *more)))

    def step_sqrt(self, step: Vector) -> None:
        for name in member(step, "columns").texts():
            self._change(name, lambda x: Call("sqrt", (x,)))

    def step_impute_mean(self, step: Vector) -> None:
        for name, mean in _each(step, "means").items():
            self._change(name, imputed, mean)

    def step_impute_median(self, step: Vector) -> None:
        for name, median in _each(step, "medians").items():
            self._change(name, imputed, median)

    def step_impute_mode(self, step: Vector) -> None:
        for name, mode in _each(step, "modes").items():
            self._change(name, lambda x, mode: imputed(_text(x), mode), mode)

    def step_unknown(self, step: Vector) -> None:
        new = _one(step, "new_level")
        for name, levels in member(step, "objects").by_name().items():
            self._change(name, lambda x: imputed(_text(x), new), levels=[*levels.texts(), new])

    def step_novel(self, step: Vector) -> None:
        for name, levels in member(step, "objects").by_name().items():
            self._pool(name, levels.texts(), _one(step, "new_level"))

    def step_other(self, step: Vector) -> None:
        for name, choice in member(step, "objects").by_name().items():
            if _one(choice, "collapse"):
                self._pool(name, member(choice, "keep").texts(), _one(choice, "other"))

    def _pool(self, name: str, kept: list[str], other: str) -> None:
        def pooled(x: Expression) -> Expression:
            is_kept = Call("|", (Call("is.na", (x,)), Call("%in%", (x, Constant(tuple(kept))))))
            return Call("ifelse", (is_kept, _text(x), Constant(other)))

        self._change(name, pooled, levels=[*kept, other])

    def step_dummy(self, step: Vector) -> None:
        chosen = member(step, "contrasts")
        if chosen and [value.texts() for value in chosen.values] != [["contr.treatment"], ["contr.poly"]]:
            raise ValueError("its step_dummy() has contrasts other than R's usual ones")
        whole = bool(_one(step, "one_hot"))
        for name, terms in member(step, "levels").by_name().items() if member(step, "levels") else ():
            is_ordered = terms.attributes["dataClasses"].texts() == ["ordered"]  # An earlier step may have undone it.
            variable = Variable(self.variables[name].columns, terms.attributes["values"].texts(), is_ordered)
            if variable.columns == [Column(name)] and name in self.inputs:
                self.inputs[name] = replace(self.inputs[name], closed=True)
            for place, (level, column) in enumerate(code(variable, whole=whole, from_r=True).items(), 1):
                number = str(place).zfill(len(str(len(variable.levels or ()) - 1 + whole)))
                self.variables[f"{name}_{number if variable.ordered else make_name(level)}"] = Variable([column])


def _text(x: Expression) -> Expression:
    """R's `ifelse` would give a factor's codes."""
    return Call("as.character", (x,)) if isinstance(x, Column) else x
