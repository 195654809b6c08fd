"""Models fitted in R and kept in rds/, with R's predictions for them in rds/predictions.json.gz."""

from pyc50 import data

_COSTS = "costs = matrix(c(0, 2, 5, 0), 2, dimnames = rep(list(c('good', 'bad')), 2))"
_ODD = "names(d)[1:3] <- c('sample id', 'größe: cm', 'a\"b'); levels(d$Species) <- c('a:b', 'c d', 'e,f'); "

# For each: its table, and the R code that fits `m` to `d`.
MODELS = {
    "tree": ("credit_data", "m <- C5.0(Status ~ ., d)"),
    "rules": ("credit_data", "m <- C5.0(d[-1], d$Status, rules = TRUE)"),
    "boosted": (
        "credit_data",
        "m <- C5.0(Status ~ ., d, trials = 4, control = C5.0Control(fuzzyThreshold = TRUE, sample = 0.7))",
    ),
    "boosted_rules": ("iris", "m <- C5.0(Species ~ ., d, trials = 5, rules = TRUE)"),
    "costs": ("credit_data", f"m <- C5.0(Status ~ ., d, {_COSTS}, control = C5.0Control(subset = FALSE))"),
    "weights": ("credit_data", "m <- C5.0(d[-1], d$Status, weights = d$Age)"),
    "transforms": (
        "iris",
        "m <- local({ e <- d; C5.0(factor(Species) ~ log(-Sepal.Length + 9) + "
        "scale(Petal.Width) + poly(Petal.Length, 2), e) })",
    ),
    "indexed": ("credit_data", "m <- C5.0(d[, 1] ~ as.numeric(Home) + Seniority, d)"),
    "odd_names": ("iris", _ODD + "m <- C5.0(d[1:4], d$Species)"),
}


def table_for(name):
    table = data(MODELS[name][0]).iloc[:600]
    if name == "odd_names":
        table.columns = ["sample id", "größe: cm", 'a"b', *table.columns[3:]]
    return table


_CARET = "m <- caret::train({}, method = 'C5.0', tuneGrid = grid, trControl = caret::trainControl('none', trim = TRUE))"
_WORKFLOW = "m <- generics::fit(workflows::workflow({}, tree), d); m$pre$mold[1:2] <- list(NULL)"
WRAPPED_START = """d <- na.omit(d[c('Status', 'Seniority', 'Home', 'Time', 'Records', 'Job', 'Income')])
    grid <- data.frame(trials = 2, model = 'tree', winnow = FALSE)
    tree <- parsnip::decision_tree('classification', 'C5.0'); library(recipes)"""

# Models within other objects. For each, the R code that makes `m` from complete rows of credit_data.
WRAPPED = {
    "in_function": "m <- (function(d, n = 5, f = compiler::cmpfun(function() as.raw(1))) {f; C5.0(Status ~ ., d)})(d)",
    "caret_formula": _CARET.format("Status ~ Seniority * Records + Job + log(Income) + ordered(Time), d"),
    "caret_scaled": _CARET.format("d[-1], d$Status, preProcess = c('center', 'scale')"),
    "caret_range": _CARET.format("Status ~ ., d, preProcess = c('nzv', 'range', 'medianImpute')"),
    "parsnip": "m <- generics::fit(parsnip::boost_tree('classification', 'C5.0', trees = 3), Status ~ ., d)",
    "workflow_formula": _WORKFLOW.format("Status ~ Job + Records + sqrt(Income)"),
    "workflow_recipe": _WORKFLOW.format(
        "recipe(Status ~ ., d) |> step_log(Income) |> step_other(Home, threshold = 0.1) |> "
        "step_normalize(all_numeric_predictors()) |> step_dummy(Home, Job) |> step_zv(all_predictors())"
    ),
}
