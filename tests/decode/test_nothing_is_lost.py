"""Reading a column changes no value, and invents none."""

import datetime as dt
import io

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.dataset
import pytest

from pyc50 import C5_0, RCompatWarning, cross_validate, predict, r, read_data
from pyc50.sklearn import C50Classifier

pytestmark = pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
CLASSES = ["a"] * 20 + ["b"] * 20


def read(text, **options):
    return read_data(io.StringIO(text), **options)


def column(cells, name="x", **options):
    return read(pd.DataFrame({name: cells, "y": "a"}).to_csv(index=False), **options)[name]


def fitted(cells, sep=",", **options):
    return C5_0("y ~ x", read(pd.DataFrame({"x": cells, "y": CLASSES}).to_csv(index=False, sep=sep), **options))


@pytest.mark.parametrize("sep", ",;\t")
def test_another_columns_marks_play_no_part(sep):
    table = pd.DataFrame({"a": ["1.234", "1.125"], "b": ["3,50", "4,25"], "c": ["36.1", "37"]})
    assert read(table.to_csv(index=False, sep=sep)).to_numpy().tolist() == [[1.234, 3.5, 36.1], [1.125, 4.25, 37]]


@pytest.mark.parametrize(
    "odd",
    [["07911123456"], ["00"], ["038.9"], ["-05"], ["9007199254740993"], ["12345678901234567"], ["10E1", "1E2"]],
)
def test_what_would_lose_something_as_a_number_is_a_code(odd):
    cells = [*odd, *map(str, range(1, 41))][:40]
    assert column(cells).tolist() == cells
    assert set(C5_0("y ~ x", {"x": cells, "y": CLASSES}).xlevels["x"]) == set(cells)


def test_numbers_with_every_digit_or_an_exponent_are_numbers():
    cells = ["0.30000000000000004", "1.000000000000000056e-01", "1E2", "1e+20", "0", "0.5", "9007199254740991"]
    assert column(cells).tolist() == list(map(float, cells))


def test_codes_stay_codes_in_the_rows_that_do_not_show_it():
    table = read("x,y\n007,a\n" + "".join(f"{i},{'ab'[i % 2]}\n" for i in range(100, 120)) * 2)
    assert C5_0("y ~ x", table[1:]).columns.loc["x", "kind"] == "category"


@pytest.mark.parametrize(("name", "is_code"), [("gzip_bytes", False), ("ZipCode", True), ("post code", True)])
def test_only_a_whole_word_of_a_name_counts(name, is_code):
    assert column(range(10_000, 10_040), name).iloc[0] == ("10000" if is_code else 10_000)


def test_where_one_value_shows_that_case_matters_it_matters_for_all():
    cells = ["AABB", "aabb", "Aabb", "AaBb", "red"] * 8
    assert column(cells).tolist() == cells
    model = fitted(cells)
    assert len(model.xlevels["x"]) == 5
    with pytest.raises(ValueError, match="not fitted with: 'RED'"):
        predict(C5_0("y ~ x", {"x": cells, "y": list("ababb") * 8}), {"x": "RED"})


def test_full_width_letters_are_the_ordinary_ones():
    wide = "\uff21\uff22\uff11"
    model = fitted(["AB1"] * 15 + [wide] * 5 + ["C"] * 20)
    assert (model.xlevels["x"], model.columns.loc["x", "merged"]) == (["AB1", "C"], {wide: "AB1"})
    assert predict(model, {"x": [wide, "\uff23"]}).tolist() == ["a", "b"]


def test_a_quoted_na_is_a_level_and_a_class():
    table = read("region,n,y\n" + '"NA",1,"NA"\n"EU","NA","EU"\nNA,3,"EU"\n' * 6)
    assert table[:3].fillna({"region": "none", "n": 0}).to_numpy().tolist() == [
        ["NA", 1, "NA"],
        ["EU", 0, "EU"],
        ["none", 3, "EU"],
    ]
    model = C5_0("y ~ region", table)
    assert (model.levels, predict(model, {"region": "NA"}).tolist()) == (["EU", "NA"], ["NA"])


def test_a_century_is_not_invented():
    assert column(["31/01/29", "31/01/69"]).dt.year.tolist() == [2029, 1969]
    with pytest.raises(ValueError, match=r"'31/01/55' in column 'x'.* 1955 or in 2055; pass latest_year="):
        column(["31/01/20", "31/01/55"])
    assert column(["31/01/10", "31/01/11", "31/01/55"], latest_year=2010).dt.year.tolist() == [2010, 1911, 1955]
    days = pd.date_range("2024-01-01", periods=40).strftime("%d/%m/%y")
    with pytest.raises(ValueError, match="1955 or in 2055"):
        predict(fitted(days), {"x": "31/01/55"})
    assert predict(fitted(days, latest_year=2030), {"x": "31/01/55"}).tolist() == ["a"]


@pytest.mark.parametrize("spelling", ["%y-%m-%d", "%y/%m/%d"])
@pytest.mark.parametrize("step", ["D", "MS"])
def test_a_short_year_that_may_come_first_is_never_taken_for_a_day(spelling, step):
    days = pd.date_range("2024-01-01", periods=28 if step == "D" else 24, freq=step)
    if (spelling, step) == ("%y/%m/%d", "MS"):
        days = days.append(pd.DatetimeIndex(["2024-03-15"]))
    with pytest.raises(ValueError, match="could have the year first or last"):
        column(days.strftime(spelling))
    assert column(days.strftime(spelling), types={"x": spelling}).tolist() == days.tolist()


def test_an_order_that_no_date_showed_is_not_assumed():
    model = fitted([f"01/01/{year}" for year in range(1980, 2020)])
    assert predict(model, {"x": ["02/02/1985", "13/01/2015"]}).tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="day or the month first"):
        predict(model, {"x": "01/02/2000"})


def test_seconds_and_separators_may_vary():
    assert column(["13/01/2021 09:30", "14-01-2021 09:30:15"]).tolist() == [
        pd.Timestamp("2021-01-13 09:30"),
        pd.Timestamp("2021-01-14 09:30:15"),
    ]


def test_a_zone_is_taken_off_only_the_cells_that_have_one():
    assert column(["2021/01/01 9:30:00 AM GMT+1", "2021/01/01 9:30:00 AM"]).dt.hour.tolist() == [8, 9]


def test_limits_lie_just_beyond_their_numbers():
    values = column(["<0.3", "0.3", ">200", "200", *map(str, range(1, 20))]).to_numpy(np.float32)
    assert 0.2999 < values[0] < values[1] < values[3] < values[2] < 200.01
    assert column([">7", ">8", "None"]).tolist() == [">7", ">8", "None"]
    with pytest.raises(ValueError, match="'<5' in column 'x' is not a number"):
        predict(fitted(range(40)), {"x": "<5"})


def test_a_table_in_another_unit_is_refused():
    def in_unit(unit):
        return read("x,y\n" + "".join(f"{i}{unit},{label}\n" for i, label in enumerate(CLASSES, 1)))

    for formula in ("y ~ x", "y ~ log(x)"):
        model, pounds = C5_0(formula, in_unit(" kg")), in_unit(" lb")
        assert predict(model, in_unit("kg")).tolist() == predict(model, in_unit("")).tolist() == CLASSES
        for rows in (pounds, pounds.loc[3]):
            with pytest.raises(ValueError, match=r"'x' was read from numbers in lb.*in kg.*newdata.attrs.clear"):
                predict(model, rows)
        pounds.attrs.clear()
        assert predict(model, pounds).tolist() == CLASSES
    with pytest.raises(ValueError, match="may have been fractions"):
        predict(C5_0("y ~ x", in_unit("")), in_unit("%"))


def test_losing_a_reading_is_safe():
    parts = [
        read("x;y\n" + "".join(f"{i},5;{label}\n" for i in range(10 * n, 10 * n + 10))) for n, label in enumerate("ab")
    ]
    model = C5_0("y ~ x", pd.concat([parts[0], parts[1].assign(z=1).merge(pd.DataFrame({"z": [1]}))]))
    assert predict(model, {"x": ["1,5", "15,5"]}).tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="could have a decimal comma or a thousands separator"):
        predict(model, {"x": "1,234"})
    assert predict(C5_0("y ~ x", pd.concat(parts)), {"x": "1,234"}).tolist() == ["a"]


def test_a_mark_of_the_users_is_missing_in_a_batch_of_any_size(credit):
    raw = credit.astype({"Job": object}).fillna({"Job": "N/A"})
    raw.loc[::3, "Job"] = "N/A"
    model = C5_0("Status ~ .", read(raw.to_csv(index=False), na_values=["N/A"]))
    expected = predict(model, raw[:40].replace("N/A", None), type="prob")
    for size in (1, 16, 17, 40):
        pd.testing.assert_frame_equal(predict(model, raw[:size], type="prob"), expected[:size])
    assert len(predict(model, raw[["Job"]].join(credit.drop(columns="Job"))[:3], na_action="na.omit")) == 2


@pytest.mark.parametrize("held", ["text", "objects", "polars", "lazy", "duckdb"])
def test_times_of_day_are_cut_as_such(held):
    times = [dt.time(i // 2, i % 2 * 30) for i in range(40)]
    table = pl.DataFrame({"at": times, "y": CLASSES})
    given = {
        "text": lambda: read(table.write_csv()),
        "objects": lambda: pd.DataFrame({"at": times, "y": CLASSES}),
        "polars": lambda: table,
        "lazy": table.lazy,
        "duckdb": lambda: duckdb.from_arrow(table.to_arrow()),
    }[held]()
    model = C5_0("y ~ at", given)
    assert model.to_frame()["conditions"].tolist() == ["at <= 09:30:00", "at > 09:30:00"]
    assert "at <= 09:30:00: a (20)" in model.output
    assert model.to_frame()["tests"][0] == (("at", "<=", dt.time(9, 30)),)
    for new in (table[19:21], {"at": ["9:30 AM", "10:00"]}, {"at": times[19:21]}):
        assert predict(model, new).tolist() == ["a", "b"]


def test_durations_are_cut_as_such():
    table = pd.DataFrame({"wait": pd.to_timedelta(np.arange(40) * 90, "min").as_unit("ns"), "y": CLASSES})
    for given in (table, read(table.to_csv(index=False)), pl.from_pandas(table), duckdb.from_df(table)):
        model = C5_0("y ~ wait", given, rules=True)
        assert model.to_frame()["conditions"].tolist() == ["wait <= 28:30:00", "wait > 28:30:00"]
        assert predict(model, {"wait": ["28:30", "1 day, 6:00:00"]}).tolist() == ["a", "b"]
    edited = model.with_rules({"conditions": ["wait > 30:00"], "class": ["b"]}, table)
    assert edited.to_frame()["cover"].tolist() == [19]
    assert model.reasons(table[-1:], "b")["reason_1"].tolist() == ["wait = 58:30:00"]
    assert predict(C5_0("y ~ I(wait > '29:00')", table, subset="wait < '50:00'"), table).tolist() == CLASSES
    assert cross_validate("y ~ wait", table, folds=4).accuracy > 0.9
    trained = r.train("y ~ wait", table, "C5.0Tree", trControl=r.trainControl("none"))
    assert predict(trained, table).tolist() == CLASSES


def test_the_index_of_pandas_is_left_out_by_every_reader(tmp_path):
    path = str(tmp_path / "table.parquet")
    pd.DataFrame({"x": [1, 2] * 20, "y": CLASSES}, index=np.arange(40) ** 2).to_parquet(path)
    for table in (
        duckdb.read_parquet(path),
        pl.scan_parquet(path),
        pl.read_parquet(path),
        pyarrow.dataset.dataset(path),
    ):
        assert C5_0("y ~ .", table).predictors == ["x"]


def test_days_stay_apart_beside_a_common_sentinel():
    days = np.array([20240101, 20240102, 20240103, 20240104] * 10 + [99991231] * 100)
    model = C5_0("y ~ day", {"day": days, "y": days % 2})
    assert predict(model, {"day": days[:4]}).tolist() == [1, 0, 1, 0]


def test_what_is_masked_is_missing(iris):
    x, y = iris.iloc[:, :4].to_numpy(), iris["Species"]
    masked = np.ma.masked_array(x, np.random.RandomState(0).rand(*x.shape) < 0.3)
    model, expected = C50Classifier().fit(masked, y), C50Classifier().fit(masked.filled(np.nan), y)
    assert model.model_.tree == expected.model_.tree
    assert C5_0(masked, y).tree == C5_0(masked.filled(np.nan), y).tree
    np.testing.assert_array_equal(model.predict_proba(masked), model.predict_proba(masked.filled(np.nan)))


def test_the_users_own_attrs_weigh_nothing(iris):
    iris.attrs["weights"] = "Sepal.Width"
    assert not C5_0("Species ~ .", iris).caseWeights


def test_rows_of_weight_0_play_no_part():
    table = pd.DataFrame({"x": [*map(str, range(1, 41)), "00", "junk"], "y": [*CLASSES, "A", "B"]})
    for given in (table, read(table[:41].to_csv(index=False))):
        model = C5_0("y ~ x", given, weights=np.where(np.arange(len(given)) < 40, 1, 0))
        assert (model.levels, model.to_frame()["conditions"][0]) == (["a", "b"], "x <= 20")


def test_learnt_outer_intervals_are_open():
    model = C5_0("y ~ cut(age, 4)", {"age": range(20, 60), "y": ["young"] * 30 + ["old"] * 10})
    assert predict(model, {"age": [80, 1]}).tolist() == ["old", "young"]


def test_a_date_may_be_taken_from_another():
    table = pd.DataFrame({"t": pd.date_range("2024-01-01", periods=40), "y": CLASSES})
    model = C5_0('y ~ I(t - as.Date("2024-01-01"))', table)
    assert (model.to_frame()["tests"][0][0][2], predict(model, {"t": "2024-01-21"}).tolist()) == (19, ["b"])


@pytest.mark.parametrize(("repeats", "is_identifier"), [(1, True), (4, True), (5, False)])
def test_text_is_an_identifier_if_over_nine_rows_in_ten_are_alone(repeats, is_identifier):
    names = [f"Member {i}" for i in (*range(100 - repeats), *range(repeats))]
    model = C5_0("y ~ .", {"name": names, "x": range(100), "y": np.arange(100) > 50})
    assert model.columns.loc["name", "left_out"] == ("identifier" if is_identifier else None)


def test_whole_numbers_are_an_identifier_only_from_a_file():
    table = pd.DataFrame({"PATIENT_ID": range(40), "visits": np.arange(40)[::-1], "valid": range(40), "y": CLASSES})
    with pytest.warns(RCompatWarning, match="'PATIENT_ID'"):
        assert C5_0("y ~ .", read(table.to_csv(index=False))).predictors == ["visits", "valid"]
    assert C5_0("y ~ PATIENT_ID", read(table.to_csv(index=False))).size == 2
    with pytest.warns(UserWarning, match="the model tests 'PATIENT_ID', whose whole numbers never repeat"):
        assert C5_0("y ~ .", table[["PATIENT_ID", "y"]]).size == 2
    declared = read(table[["PATIENT_ID", "y"]].to_csv(index=False), types={"PATIENT_ID": "number"})
    with pytest.warns(UserWarning, match="never repeat"):
        assert C5_0("y ~ .", declared).size == 2


@pytest.mark.parametrize(
    ("levels", "new"),
    [
        (["aabb", "AaBb", "AABB", "Aabb"], ["aabb", "AABB", "AABB"]),
        (["1.10", "beta", "1.1", "alpha"], ["1.10"]),
        (["N/A", "None", "Mild", "Severe"], ["N/A"]),
    ],
)
def test_new_rows_whose_own_reading_lost_a_level_are_refused(levels, new):
    model, text = fitted(np.repeat(levels, 10)), "\n".join(["x", *new])
    with pytest.raises(ValueError, match=r"did not keep apart the model's levels .* types=\{'x': 'category'\}"):
        model.predict(read(text))
    assert model.predict(read(text, types={"x": "category"})).tolist() == model.predict({"x": new}).tolist()


def test_a_mark_that_is_put_back_among_the_numbers_is_a_number():
    table = read("x,y\n" + "5,a\n7,a\n9,a\n-1,b\n" * 10, na_values=-1)
    table["x"] = table["x"].fillna(-1)
    assert C5_0("y ~ x", table).predict(table).tolist() == table["y"].tolist()


def test_a_month_with_two_digits_may_have_its_day():
    cells = [f"{month}-{day:02}" for month in ("Jan", "Feb") for day in range(1, 29)]
    with pytest.raises(ValueError, match=r"with its day or with its year.*'category'.*'%b-%y'"):
        column(cells)
    assert column(cells, types={"x": "category"}).tolist() == cells
    assert column(cells, types={"x": "%b-%y"}).max() == pd.Timestamp("2028-02-01")


def test_a_format_may_not_ignore_the_afternoon():
    with pytest.raises(ValueError, match="its hour must be %I"):
        column(["6:30 PM"], types={"x": "%H:%M %p"})


def test_a_footnote_of_two_cells_goes_with_its_total():
    assert len(read("y,n,note\n" + "u,1,p\nv,2,q\n" * 6 + "Total,18,\nSource:,,ONS\n")) == 12
