"""Lines from the packages that scripts use around a fit, each beside its port. R's values are kept with `lines`."""

import numpy as np

from pyc50 import C5_0, C5_0Control, data, predict, r, summary

iris, credit = data("iris"), data("credit_data").iloc[:300]
_ROWS = "as.integer(rownames({}))"
_FACTOR = "f <- {}; list(levels(f), as.integer(f))"
_PRINTED = "capture.output({})"
_TRAIN = "library(caret); m <- train(Species ~ ., iris, method = 'C5.0Tree', {}); list(m$results$Kappa, runif(1))"


def _factor(made):
    return [made.cat.categories, (made.cat.codes + 1).where(made.notna())]


def _printed(value):
    return str(value).split("\n")


def _kappa(**options):
    return [r.train("Species ~ .", iris, "C5.0Tree", **options).results["Kappa"].item(), r.runif(1)[0]]


def _single(method):
    r.set_seed(3)
    return r.train("Status ~ .", r.na_omit(credit), method, trControl=r.trainControl("cv", 4))


def _fitted_in_r(formula):
    return f"unname(predict(C5.0({formula}, credit), credit[1:40, ], type = 'prob'))"


def _fitted(formula):
    return predict(C5_0(formula, credit), credit.iloc[:40], type="prob")


_SINGLE = (
    "library(caret); single <- function(method) { set.seed(3); "
    "train(Status ~ ., na.omit(credit), method = method, trControl = trainControl('cv', 4)) }; "
)
_COMPARED = _PRINTED.format("summary(resamples(list(a = single('C5.0Tree'), b = single('C5.0Rules'))))")

# Each is run after set.seed(42), with the variable `credit`.
AROUND = {
    "runif(3); .Random.seed": lambda: (r.runif(3), r.get_state())[1],
    "rsample::initial_split(iris, 0.3)$in_id": lambda: r.initial_split(iris, 0.3).in_id,
    "rsample::initial_split(credit, strata = Home)$in_id": lambda: r.initial_split(credit, strata="Home").in_id,
    "rsample::initial_split(credit, strata = Income)$in_id": lambda: r.initial_split(credit, strata="Income").in_id,
    "lapply(rsample::vfold_cv(credit, 3, 2, Job)$splits, function(s) s$in_id)": lambda: [
        split.in_id for split in r.vfold_cv(credit, 3, 2, "Job")["splits"]
    ],
    "dplyr::sample_frac(credit, 0.105)$Price": lambda: r.sample_frac(credit, 0.105)["Price"],
    "dplyr::sample_n(dplyr::group_by(credit, Home), 3, TRUE)$Price": lambda: r.sample_n(credit, 3, True, by="Home")[
        "Price"
    ],
    "dplyr::slice_sample(credit, prop = 0.1)$Price": lambda: r.slice_sample(credit, prop=0.1)["Price"],
    "caTools::sample.split(credit$Job, 0.7)": lambda: r.sample_split(credit["Job"], 0.7),
    "caTools::sample.split(credit$Home, 100)": lambda: r.sample_split(credit["Home"], 100),
    _ROWS.format("subset(iris, caTools::sample.split(iris))"): lambda: r.subset(iris, r.sample_split(iris)).index,
    "caret::createResample(1:20, 2)": lambda: r.createResample(range(20), 2),
    "caret::createMultiFolds(credit$Status, 3, 2)": lambda: r.createMultiFolds(credit["Status"], 3, 2),
    "c(caret::createDataPartition(iris$Species, 1, 0.7, FALSE))": lambda: r.createDataPartition(
        iris["Species"], 1, 0.7, False
    ),
    "caret::upSample(credit, credit$Status)$Price": lambda: r.upSample(credit, credit["Status"])["Price"],
    "caret::downSample(credit, credit$Status)$Price": lambda: r.downSample(credit, credit["Status"])["Price"],
    "unname(caret::postResample(credit$Amount, credit$Price))": lambda: r.postResample(
        credit["Amount"], credit["Price"]
    ),
    "unname(unclass(prop.table(table(credit$Job, credit$Status), 2)))": lambda: r.prop_table(
        r.table(credit["Job"], credit["Status"]), 2
    ),
    _PRINTED.format("x <- with(credit, gmodels::CrossTable(Job, Marital, digits = 9))"): lambda: _printed(
        r.CrossTable(credit["Job"], credit["Marital"], digits=9)
    ),
    _PRINTED.format("irr::kappa2(cbind(credit$Age > 35, credit$Seniority > 5))"): lambda: _printed(
        r.kappa2(np.column_stack([credit["Age"] > 35, credit["Seniority"] > 5]))
    ),
    "unname(pROC::roc(credit$Status, credit$Time)[c('direction', 'sensitivities', 'specificities')])": lambda: [
        getattr(r.roc(credit["Status"], credit["Time"]), name)
        for name in ("direction", "sensitivities", "specificities")
    ],
    _FACTOR.format("cut(credit$Price, 5)"): lambda: _factor(r.cut(credit["Price"], 5)),
    _FACTOR.format("cut(credit$Income, c(-Inf, 99.95, 100, Inf), right = FALSE, include.lowest = TRUE)"): lambda: (
        _factor(r.cut(credit["Income"], [-np.inf, 99.95, 100, np.inf], right=False, include_lowest=True))
    ),
    _FACTOR.format("relevel(credit$Home, 'rent')"): lambda: _factor(r.relevel(credit["Home"], "rent")),
    _FACTOR.format("interaction(credit$Job, credit$Home, drop = TRUE)"): lambda: _factor(
        r.interaction(credit["Job"], credit["Home"], drop=True)
    ),
    **{
        _fitted_in_r(formula): lambda formula=formula: _fitted(formula)
        for formula in (
            "Status ~ cut(Seniority, c(0, 2, 10, 50), c('new', 'settled', 'old'), TRUE) + relevel(Job, 'partime')",
            "Status ~ interaction(Job, Records) + paste(Marital, Time, sep = '_')",
        )
    },
    _TRAIN.format("control = C5.0Control(minCases = 9)"): lambda: _kappa(control={"minCases": 9}),
    "ctrl <- C5.0Control(minCases = 9); runif(1); " + _TRAIN.format("control = ctrl"): lambda: _kappa(
        control=(C5_0Control(minCases=9), r.runif(1))[0]
    ),
    _TRAIN.format("trControl = trainControl(index = createFolds(iris$Species, 4, TRUE, TRUE))"): lambda: _kappa(
        trControl=r.trainControl(index=lambda: r.createFolds(iris["Species"], 4, True, True))
    ),
    _SINGLE + "list(capture.output(varImp(single('C5.0Rules'))), runif(1))": lambda: [
        _printed(r.varImp(_single("C5.0Rules"))),
        r.runif(1)[0],
    ],
    f"{_SINGLE}{_COMPARED}[-(1:4)]": lambda: [
        "",
        *_printed(summary(r.resamples({"a": _single("C5.0Tree"), "b": _single("C5.0Rules")}))),
    ],
}
