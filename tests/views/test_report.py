"""The report, in a real browser."""

import io
import itertools
import shutil
from importlib.util import find_spec
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, evaluate, r, read_data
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

    def open_report(model, newdata=None, width=1200, **options):
        model.to_html(tmp_path / "report.html", newdata, **options)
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


def test_a_scorecard_shows_its_points_and_its_scale(opened, credit):
    card = model_of("scorecard")[0]
    card = card.with_rules(pd.DataFrame({"conditions": ["Income is missing", "Income > 99"], "class": "bad"}), credit)
    page = opened(card, credit)
    shown = page.locator("#table td[data-title=Points]").all_inner_texts()
    assert shown == [f"{points:+d}" for points in card.to_frame()["points"]]
    assert "0.500" in page.inner_text("#scale")
    page.get_by_label("Filter").fill("Income is missing")
    assert page.locator("#table td.conditions").all_inner_texts() == ["Income is missing"]
    assert page.inner_text("#count").startswith("1 of 2 rules")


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
    page.get_by_role("button", name="New wrong").press("Enter")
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
    page.click("#next")
    assert (
        page.locator("#tree .node").count(),
        f"101 to 200 of {2 * model.size - 1:,}" in page.inner_text("#count"),
    ) == (100, True)
    page.select_option("#view", "table")
    page.get_by_role("button", name="Node").click()
    assert page.locator("#table tbody tr").count() == 100
    last = page.locator("#table a").first
    number = last.inner_text()
    last.click()
    assert (int(number), f"node {number}" in page.inner_text(":focus")) == (2 * model.size - 1, True)


@pytest.mark.parametrize("rules", [False, True])
def test_users_text_stays_text(opened, rules):
    texts = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!-- $title ${x} & \u2028"]
    table = pd.DataFrame({"<b>x</b>": texts * 5, "</title><i>y": texts * 5})
    page = opened(C5_0("`</title><i>y` ~ .", table, rules=rules), table)
    assert page.locator("img, b, i").count() == 0
    assert page.title().startswith("</title><i>y")
    assert set(page.locator("#confusion th[scope=row]").all_text_contents()) == set(texts)
    assert f"<b>x</b> = {texts[0]}" in page.text_content("#model")


def printed(page):
    from pypdf import PdfReader

    sheets = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    return [" ".join(normalize("NFKC", sheet.extract_text()).split()) for sheet in sheets]


def test_the_first_screen_gives_the_verdict_and_what_the_model_is_for(opened, credit, tmp_path):
    costs = r.matrix([0, 5, 1, 0], 2, dimnames=[["bad", "good"]] * 2)
    model = C5_0("Status ~ .", credit[:3000].assign(idle=1), rules=True, costs=costs, calibrate=True)
    credit[3000:].to_csv(tmp_path / "applicants.csv", index=False)
    new = read_data(tmp_path / "applicants.csv")
    page, judged = opened(model, new), evaluate(model, new)
    box = page.locator("#figures").bounding_box()
    assert box["y"] + box["height"] < 900
    facts = page.inner_text("#facts")
    assert all(text in facts for text in ("bad taken for good costs 5", "Calibration", "idle"))
    assert "1,454 rows of applicants.csv" in page.inner_text("#evaluation")
    assert f"misses {judged.confusion.loc['good', 'bad']}." in page.inner_text("#verdict")
    assert f"{judged.by_class.loc['bad', 'recall']:.1%}" in page.inner_text("#by-class")
    assert f"No rule holds for {model.apply(new).map(len).eq(0).sum()} of" in page.inner_text("#about")
    assert page.locator("#importance th").first.inner_text() == judged.importance().index[0]
    assert (
        page.locator("#contributions th").first.inner_text()
        == model.contributions(new).drop(columns="base").abs().mean().idxmax()
    )
    flagged = judged.predictions["prob_bad"].ge(0.3).sum()
    assert f"0.3\t{flagged}\t" in page.inner_text("#thresholds")


def test_print_loses_no_class_and_every_page_has_its_headings(opened, credit):
    names = [f"kind{i:02}" for i in range(30)]
    table = pd.DataFrame({"x": np.arange(600), "y": np.repeat(names, 20)})
    page = opened(C5_0("y ~ x", table), table)
    text = " ".join(printed(page))
    assert all(f"Actual → {' '.join(names[i : i + 6])}" in text for i in range(0, 30, 6))
    assert "8 commonest of the 30 classes" in text

    page = opened(C5_0("Status ~ .", credit[:3000], trials=2, control={"earlyStopping": False}), credit[3000:])
    sheets = [sheet for sheet in printed(page) if "node " in sheet]
    assert (len(sheets) > 2, all("New rows" in sheet for sheet in sheets)) == (True, True)
    page.select_option("#trial", "1")
    page.select_option("#view", "table")
    page.fill("#filter", "Seniority")
    assert page.locator("#errors polyline").count() == 3
    sheets = printed(page)
    assert all(text in " ".join(sheets) for text in ("The tree of trial 1", "match the filter “Seniority”"))
    assert all("New wrong" in sheet for sheet in sheets if " and " in sheet and "Seniority <=" in sheet)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("time", lambda tests: any(name == "Time" for name, _, _ in tests)),
        ("Seniority > 2", lambda tests: any(test[:2] == ("Seniority", ">") and test[2] >= 2 for test in tests)),
        ("Job = partime", lambda tests: any(name == "Job" and "partime" in value for name, _, value in tests)),
        (
            "Records = yes and Income <=",
            lambda tests: ("Records", "==", "yes") in tests and ("Income", "<=") in [t[:2] for t in tests],
        ),
    ],
)
def test_the_filter_finds_columns_and_conditions(opened, credit, query, wanted):
    model = C5_0("Status ~ .", credit)
    page, leaves = opened(model), model.to_frame()
    page.select_option("#view", "table")
    page.fill("#filter", query)
    expected = [text for text, tests in zip(leaves["conditions"], leaves["tests"], strict=True) if wanted(tests)]
    assert page.locator("td.conditions").all_inner_texts() == expected != []
    assert page.inner_text("#count").startswith(f"{len(expected)} of {model.size} leaves match")
    assert f"{model.size} leaves" in page.inner_text("#facts")


def test_soft_cuts_show_their_bands(opened, iris):
    page = opened(C5_0("Species ~ .", iris, control={"fuzzyThreshold": True}))
    assert "Petal.Length <= 1.9 (wholly to 1.9, partly to 3.3)" in page.inner_text("#tree")
    page.select_option("#view", "table")
    assert "Petal.Length > 1.9 (partly from 1.9, wholly from 3.3) and" in page.inner_text("#table")


def test_going_back_shows_the_trial_that_is_chosen(opened, credit):
    page = opened(C5_0("Status ~ .", credit, trials=5))
    page.select_option("#trial", "3")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_timeout(200)
    page.get_by_role("treeitem").last.click()
    assert page.inner_text("#model-title") == f"The tree of trial {page.input_value('#trial')}"


def test_a_share_is_rounded_once(opened):
    table = pd.DataFrame({"x": [0] * 11 + [1] * 20, "y": ["a"] * 6 + ["b"] * 25})
    page = opened(C5_0("y ~ x", table, control={"CF": 0.99, "noGlobalPruning": True}), table)
    assert page.inner_text("#tree").count("54.5%") == 2


def test_hebrew_keeps_its_condition_in_order(opened):
    page = opened(C5_0("y ~ .", pd.DataFrame({"גיל": range(20), "y": ["a"] * 10 + ["b"] * 10})))
    lefts = (
        page.locator(".condition")
        .nth(1)
        .evaluate(
            """(element) => ["ג", "<", "=", "9"].map((letter) => {
            const [range, place] = [new Range(), element.firstChild.data.indexOf(letter)];
            range.setStart(element.firstChild, place);
            range.setEnd(element.firstChild, place + 1);
            return range.getBoundingClientRect().left;
        })"""
        )
    )
    assert lefts == sorted(lefts)


def test_every_level_of_a_deep_tree_has_its_own_indent(opened):
    x = pd.DataFrame({"x": np.arange(900.0)})
    page = opened(C5_0(x, (x["x"] // 30 % 2).astype(int)), width=768)
    page.click("#unfold")
    indents = page.locator("#tree .condition").evaluate_all(
        "(all) => all.map((each) => getComputedStyle(each).paddingLeft)"
    )
    assert len(set(indents)) == 30


def test_the_page_says_what_the_decision_does(opened, credit):
    rules = C5_0("Status ~ .", credit[:2000], rules=True, calibrate=True)
    page = opened(rules.with_decision(threshold={"bad": 0.1}), credit[2000:])
    assert "If none does, the class is bad." in page.inner_text("#about")
    assert f"{rules.to_frame()['alone_probability'][0]:.1%}" in page.inner_text("#table tbody tr")

    decided = rules.with_decision(pd.DataFrame([[0, 1], [4, 0]], rules.levels, rules.levels))
    page = opened(decided, credit[2000:])
    in_force = page.locator("#thresholds tr", has_text="in force").locator("th, td").all_inner_texts()
    assert (in_force[0][:3], in_force[1]) == ("0.2", f"{(decided.predict(credit[2000:]) == 'bad').sum():,}")
    assert page.locator("#cost-matrix td").all_inner_texts() == ["0", "1", "4", "0"]


def test_small_weights_are_not_shown_as_nothing(opened, credit):
    table = credit.assign(w=1 / len(credit))
    model = C5_0("Status ~ Records", table, weights=np.full(len(table), 1 / len(table)))
    page = opened(model, table, weights="w")
    assert "By weight, 28.2% are bad. Of those, it finds 34.2%" in page.inner_text("#verdict")
    assert page.locator("#confusion td").all_inner_texts() == ["0.096", "0.077", "0.19", "0.64"]


@pytest.mark.parametrize(
    ("query", "found", "remark"),
    [
        ("Age", 0, "No condition here tests Age."),
        ("x1", 0, "No condition here tests x1."),
        ("Agen", 2, ""),
        ("Department = Research and Development", 1, ""),
        ("department = research and development and x10 > 1", 1, "only values of x10 > 1"),
        ("Department = Law", 0, "No condition on Department lists that level."),
        ("Agency != a", 1, ""),
        ("x10 < 100", 1, "only values of x10 < 100"),
        ("x10 > 50", 0, "Those on x10 are > 5, <= 5."),
    ],
)
def test_the_filter_takes_names_whole_and_says_why_it_finds_nothing(opened, query, found, remark):
    levels = {"Agency": ["a", "b"] * 5, "Department": ["Research and Development", "Sales"] * 5}
    table = pd.DataFrame({"Age": range(10), "x1": range(10), "x10": range(10), **levels, "y": ["p", "q"] * 5})
    conditions = ['Department = "Research and Development" and x10 > 5', "Agency = a and x10 <= 5", "Agency = b"]
    page = opened(C5_0("y ~ .", table).with_rules({"conditions": conditions, "class": list("ppq")}, table))
    page.fill("#filter", query)
    assert page.locator("td.conditions").count() == found
    assert remark in page.inner_text("#count")


def many_classes(count):
    table = pd.DataFrame({"x": np.arange(count).repeat(1234)})
    table["y"] = [f"card_payment_fee_charged_twice_{x:02}" for x in table["x"]]
    return C5_0("y ~ x", table), table


@pytest.mark.parametrize("count", [6, 30])
def test_long_names_hide_no_figure(opened, count):
    page = opened(*many_classes(count), width=375)
    cell = page.locator("#confusion td").first.bounding_box()
    assert cell["x"] + cell["width"] < 375
    boxes = [each.bounding_box() for each in page.locator("#tree .node").first.locator(".number").all()]
    assert all(left["x"] + left["width"] < right["x"] for left, right in itertools.pairwise(boxes))
    assert page.evaluate("[...document.querySelectorAll('#tree .number')].every(x => x.scrollWidth <= x.clientWidth)")
    page.set_viewport_size({"width": 700, "height": 900})  # The width of A4, within its margins.
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    matrix = " ".join(printed(page)).partition("Confusion matrix")[2].partition("Each cell counts")[0]
    assert matrix.count("1,234") == count


def test_a_long_tree_shows_its_focus_and_that_it_goes_on(opened):
    page = opened(C5_0(*noisy(3000)))
    page.click("#unfold")
    page.get_by_role("treeitem").first.focus()
    for _ in range(60):
        page.keyboard.press("ArrowDown")
        line = page.locator(":focus").bounding_box()
        assert line["y"] + line["height"] <= page.locator("#path").bounding_box()["y"] + 1
    assert "more lines follow" in page.inner_text("#more")
    page.click("#further")
    assert "Lines 101 to 200" in page.inner_text("#count")


def test_one_leaf_is_a_leaf(opened):
    page = opened(model_of("leaf")[0])
    assert (page.inner_text("#count"), "1 leaves" in page.inner_text("body")) == ("1 leaf.", False)
