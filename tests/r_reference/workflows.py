"""Random scripts with a workflow, each beside its port."""

import numpy as np

from pyc50 import data, predict, r
from tests.r_reference import session

SEEDS = range(8)  # Those whose answers are recorded.
_METRICS = ["mcc", "bal_accuracy", "sensitivity", "specificity", "roc_auc", "brier_class", "mn_log_loss", "kap"]


def _script(seed):
    random = np.random.RandomState(seed)
    table = data("credit_data").sample(240, random_state=seed).rename(columns={"Status": "y"})
    if seed % 2:
        table = table[table["Job"].notna()].rename(columns={"y": "Status", "Job": "y"})
    table["w"] = random.randint(1, 6, len(table))
    return table, [None, "importance", "frequency"][seed % 3], _METRICS[: 4 if seed % 4 == 3 else 8]


def theirs(seed):
    table, weights, metrics = _script(seed)
    weighted = f"d$w <- hardhat::{weights}_weights(d$w); flow <- add_case_weights(flow, w)" if weights else ""
    code = f"""suppressMessages({{library(parsnip); library(tune); library(rsample); library(workflows)}})
        model <- boost_tree("classification", "C5.0", trees = tune())
        flow <- workflow() |> add_model(model) |> add_formula(y ~ .); {weighted}
        set.seed({seed}); folds <- vfold_cv(d, 3, strata = y); split <- initial_split(d)
        metrics <- with(asNamespace("yardstick"), metric_set({", ".join(metrics)}))
        tuned <- tune_grid(flow, folds, grid = data.frame(trees = c(4, 1, 2)), metrics = metrics,
            control = control_grid(save_pred = TRUE))
        best <- select_best(tuned, metric = "bal_accuracy"); final <- finalize_workflow(flow, best)
        held <- collect_predictions(tuned); chosen <- collect_predictions(tuned, parameters = best)
        last <- last_fit(final, split); tested <- collect_predictions(last)
        numbers <- c(collect_metrics(tuned)$mean, show_best(tuned, metric = "mcc")$trees, held$.row, held$trees,
            unlist(Filter(is.double, held)), yardstick::conf_mat(chosen, y, .pred_class)$table, tested$.row,
            collect_metrics(last)$.estimate, predict(generics::fit(final, d), d, type = "prob")[[1]])
        words <- c(names(held), names(tested), held$id, as.character(held$.pred_class),
            collect_metrics(tuned)$.estimator)
        list(words = words, numbers = unname(ifelse(is.finite(numbers), numbers, -1)))"""
    return session.run(code, d=table)


def ours(seed):
    table, weights, metrics = _script(seed)
    model = r.boost_tree(trees=r.tune(), bug_compatible=weights == "frequency")  # For the Brier score.
    flow = r.add_formula(r.add_model(r.workflow(), model), "y ~ .")
    if weights:
        flow = r.add_case_weights(flow, "w", frequency=weights == "frequency")
    r.set_seed(seed)
    folds, split = r.vfold_cv(table, 3, strata="y"), r.initial_split(table)
    grid = r.expand_grid(trees=[4.0, 1.0, 2.0])
    tuned = r.tune_grid(flow, folds, grid=grid, metrics=metrics, control=r.control_grid(save_pred=True))
    best = r.select_best(tuned, metric="bal_accuracy")
    final = r.finalize_workflow(flow, best)
    held, chosen = r.collect_predictions(tuned), r.collect_predictions(tuned, parameters=best)
    last = r.last_fit(final, split)
    tested = r.collect_predictions(last)
    parts = [r.collect_metrics(tuned)["mean"], r.show_best(tuned, metric="mcc")["trees"], held[".row"], held["trees"]]
    parts += [
        held.filter(regex="^.pred_|trees").select_dtypes(float).to_numpy().ravel("F"),
        r.conf_mat(chosen, "y", ".pred_class").to_numpy().ravel("F"),
    ]
    parts += [tested[".row"], r.collect_metrics(last)[".estimate"]]
    numbers = np.concatenate([*parts, predict(r.fit(final, table), table, type="prob").iloc[:, 0]])
    words = [*held, *tested, *held["id"], *held[".pred_class"], *r.collect_metrics(tuned)[".estimator"]]
    return {"words": words, "numbers": np.where(np.isfinite(numbers), numbers, -1).tolist()}
