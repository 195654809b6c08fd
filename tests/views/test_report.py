"""The report, in a real browser."""

import shutil
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, evaluate
from tests.conftest import need
from tests.samples import KINDS, model_of, noisy

pytestmark = pytest.mark.needs_servers


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program and find_spec("playwright"), "install Chromium, and playwright with the `servers` extra")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path):
    """Whatever a test does, the page must report no error and ask for no other file."""
    context, troubles = browser.new_context(offline=True), []

    def open_report(model, newdata=None, width=1200):
        model.to_html(tmp_path / "report.html", newdata)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        for event in ("pageerror", "console", "dialog"):
            page.on(event, troubles.append)
        page.on("request", lambda request: request.url.endswith("report.html") or troubles.append(request))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    context.close()
    assert troubles == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_fits_a_narrow_screen(opened, kind):
    model, table = model_of(kind)
    page = opened(model, table, width=360)
    assert f"{evaluate(model, table).accuracy:.3f}" in page.inner_text("#figures")
    assert page.locator("#charts svg").count() == (0 if model.cost else 4)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_tree_folds_by_keyboard_and_by_mouse(opened, iris_tree):
    page = opened(iris_tree)
    nodes = page.get_by_role("treeitem")
    assert (nodes.count(), page.is_hidden("#evaluation")) == (7, True)
    for key in ("Tab",) * 4 + ("ArrowDown", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    assert (nodes.count(), page.locator(":focus").get_attribute("aria-expanded")) == (3, "false")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert (nodes.count(), page.inner_text(":focus").startswith("Petal.Width <= 1.7")) == (5, True)
    nodes.first.click()
    assert nodes.count() == 1
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert nodes.count() == 7
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert nodes.count() == 1


def test_rules_sort_and_filter_in_the_chosen_trial(opened, credit):
    model, new = C5_0("Status ~ .", credit.iloc[:3000], rules=True, trials=3), credit.iloc[3000:]
    page, table = opened(model, new), evaluate(model, new).to_frame().query("trial == 2")
    page.select_option("#trial", "2")
    page.get_by_role("button", name="New errors").press("Enter")
    page.get_by_label("Filter").fill("seniority")
    page.select_option("#class", label="bad")
    expected = table[table["conditions"].str.contains("Seniority") & (table["class"] == "bad")]
    expected = expected.sort_values("test_errors", ascending=False, kind="stable")
    assert page.locator("td.conditions").all_inner_texts() == expected["conditions"].tolist() != []


def test_a_large_tree_puts_on_the_page_only_what_is_in_view(opened):
    x, _ = noisy(31_000, 4)
    classes = (x.sum(axis=1) + np.random.RandomState(1).normal(size=len(x))).round().astype(int) % 7
    model = C5_0(x, classes, control={"CF": 0.9, "noGlobalPruning": True})
    assert model.size > 5000
    page = opened(model)
    assert page.locator(".node").count() < 50
    page.click("#unfold")
    assert page.locator("#tree .node").count() == 2 * model.size - 1
    page.select_option("#view", "table")
    assert page.locator("#table tbody tr").count() == 200


@pytest.mark.parametrize("rules", [False, True])
def test_users_text_stays_text(opened, rules):
    texts = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!-- $title ${x} & \u2028"]
    table = pd.DataFrame({"<b>x</b>": texts * 5, "</title><i>y": texts * 5})
    page = opened(C5_0("`</title><i>y` ~ .", table, rules=rules), table)
    assert page.locator("img, b, i").count() == 0
    assert page.title().startswith("</title><i>y")
    assert set(page.locator("#confusion th[scope=row]").all_text_contents()) == set(texts)
    assert f"<b>x</b> = {texts[0]}" in page.text_content("#model")
