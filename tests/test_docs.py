"""The vignettes' Markdown is true, and every example in the docs runs."""

import doctest
import inspect
import re
import runpy
import shlex
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pytest

import pyc50
import pyc50.sklearn
from pyc50._cli import main
from tests.r_reference import session

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RENDERER = runpy.run_path(str(ROOT / "vignettes" / "render.py"))
PUBLIC = {name: getattr(module, name) for module in (pyc50, pyc50.r, pyc50.sklearn) for name in module.__all__}
CALLABLES = {name: value for name, value in PUBLIC.items() if callable(value)} | {
    f"{owner}.{name}": getattr(kind, name)
    for owner, kind in PUBLIC.items()
    if inspect.isclass(kind)
    for name in vars(kind)
    if not name.startswith(("_", "set_")) and inspect.isfunction(getattr(kind, name))
}


def run_doctest(text, name, variables):
    test = doctest.DocTestParser().get_doctest(text, variables, name, name, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    assert runner.run(test, clear_globs=False).failed == 0
    variables.update(test.globs)


@pytest.mark.parametrize("script", RENDERER["VIGNETTES"], ids=lambda path: path.stem)
def test_rendered_vignettes_are_current(script, tmp_path):
    assert RENDERER["render"](script, tmp_path) == script.with_suffix(".md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("class_probabilities", ["virginica (6/2)", "0.6190476", "10,000: 0.6666333", "1,000: 0.6663337", "0.5556"]),
        ("classification_models", ["[1767 1379 3601", "4  772(25.7%)"]),
    ],
)
def test_vignettes_show_rs_figures(name, figures):
    printed = "".join(
        re.findall(r"```text\n(.*?)```", (ROOT / "vignettes" / f"{name}.md").read_text(encoding="utf-8"), re.DOTALL)
    )
    assert [figure for figure in figures if figure not in printed] == []


@pytest.mark.needs_r
def test_the_ported_analysis_prints_what_its_r_prints():
    page = (ROOT / "vignettes" / "porting_an_analysis.md").read_text(encoding="utf-8")
    scripts, printed = (re.findall(rf"```{kind}\n(.*?)\n```", page, re.DOTALL) for kind in ("r", "text"))
    code = """pdf(NULL); lapply(scripts, function(script)
        paste(capture.output(source(textConnection(script), print.eval = TRUE)), collapse = '\n'))"""
    theirs = session.run(code, scripts=np.array(scripts))
    assert [re.sub(r" +$", "", text, flags=re.MULTILINE).strip("\n") for text in theirs] == printed


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, iris):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)
    text, variables = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(compile(code, page, "exec"), variables)
        elif language == "pycon":
            run_doctest(code, page.name, variables)
        elif code.startswith("Scorecard of"):
            assert code in str(variables["card"])
        for command in re.findall(r"^pyc50 (.*)", code, re.MULTILINE) if language == "sh" else ():
            assert main(shlex.split(command)) == 0
    plt.close("all")
    targets = [(page.parent / link).resolve() for link in re.findall(r"\]\(([\w./-]+)[#)]", text)]
    source = (ROOT / "pyc50").resolve()  # A wheel is tested without it.
    installed = [Path(pyc50.__path__[0], t.relative_to(source)) if t.is_relative_to(source) else t for t in targets]
    assert [target for target in installed if not target.exists()] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda path: path.stem)
def test_a_link_to_a_section_finds_its_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text(encoding="utf-8"))
    assert [(name, anchor) for name, anchor in links if anchor not in anchors(page.parent / (name or page.name))] == []


@pytest.mark.parametrize("name", CALLABLES)
def test_a_public_callable_explains_itself(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = CALLABLES[name]
    text = inspect.getdoc(value)
    assert "\nExamples\n" in text
    run_doctest(text, name, {})
    plt.close("all")
    if inspect.isfunction(value) or name in ("C5_0Control", "C4_5Control", "ID3Control", "C50Classifier"):
        signature = inspect.signature(value.__init__ if inspect.isclass(value) else value)
        listed = re.findall(r"\w+", " ".join(re.findall(r"^[\w*, ]+$(?=\n    )", text, re.MULTILINE)))
        assert {*signature.parameters} - {*listed, "self", "unknown"} == set()
        assert ("\nReturns\n" in text) == (signature.return_annotation not in (None, "None"))
        assert not [parameter for parameter in signature.parameters.values() if parameter.annotation in (Any, "Any")]


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if callable(value)])
def test_the_reference_lists_every_public_name(name):
    assert re.search(rf"`(r\.|sklearn\.)?{name}[(`]", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"))


def test_the_reference_lists_every_member_of_a_model():
    reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    members = [name for name, _ in inspect.getmembers(pyc50.Model) if not name.startswith("_")]
    assert [name for name in members if not re.search(rf"`\.{name}[(`]", reference)] == []


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if inspect.isfunction(value)])
def test_help_shows_the_names_of_types(name):
    assert not re.search(r"pyc50\._|numpy\._", str(inspect.signature(PUBLIC[name])))
