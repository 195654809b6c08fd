"""Random scripts for tidymodels and ROCR, each beside its port."""

import numpy as np

from pyc50 import data, predict, r
from tests.r_reference import session

SEEDS = range(10)  # Those whose answers are recorded.
_METRICS = ["accuracy", "kap", "roc_auc", "brier_class", "mn_log_loss", "sens", "spec", "precision", "recall", "f_meas"]
_MEASURES = [("auc", "cutoff"), ("tpr", "fpr"), ("sens", "spec"), ("prec", "rec"), ("acc", "cutoff"), ("lift", "rpp")]


def _script(seed):
    random = np.random.RandomState(seed)
    table = data("credit_data").sample(250, random_state=seed).rename(columns={"Status": "y"})
    if seed % 3 == 1:
        table = table[table["Job"].notna()].rename(columns={"y": "Status", "Job": "y"})
    if seed % 4 == 2:  # R fails on a value of text that its training rows lack, so these have none that is rare.
        table = table.dropna().astype(dict.fromkeys({"Records", "Job"} & set(table), str))
    grid = {
        "trees": random.choice(range(1, 12), 2, False).tolist(),
        "min_n": random.choice([2, 5, 10, 400], 2, False).tolist(),
    }
    return table, grid, random.choice(_METRICS, 4, False).tolist(), seed % 2 == 1, seed % 5 == 3


def theirs(seed):
    table, grid, metrics, is_bootstrap, rules = _script(seed)
    code = f"""suppressMessages({{library(parsnip); library(tune); library(rsample)}}); set.seed({seed})
        folds <- {"bootstraps" if is_bootstrap else "vfold_cv"}(d, 3, strata = y); split <- initial_split(d)
        model <- boost_tree(trees = tune(), min_n = tune()) |>
            set_engine("C5.0", rules = {str(rules).upper()}) |> set_mode("classification")
        metrics <- with(asNamespace("yardstick"), metric_set({", ".join(dict.fromkeys(["accuracy", *metrics]))}))
        tuned <- tune_grid(model, y ~ ., folds, grid = expand.grid(trees = trees, min_n = min_n), metrics = metrics)
        all <- collect_metrics(tuned); best <- finalize_model(model, select_best(tuned, metric = "accuracy"))
        last <- collect_metrics(last_fit(best, y ~ ., split))
        single <- collect_metrics(fit_resamples(decision_tree("classification", "C5.0", min_n = 4), y ~ ., folds))
        sampled <- generics::fit(boost_tree("classification", "C5.0", sample_size = 0.8), y ~ ., d)
        p <- predict(sampled, d, type = "prob")[[1]]
        is_first <- d$y == levels(d$y)[1]; scored <- ROCR::prediction(round(p, 2), is_first)
        curves <- Map(function(y, x) {{ q <- ROCR::performance(scored, y, x); c(q@x.values, q@y.values) }}, ys, xs)
        two <- data.frame(obs = factor(2 - is_first, 1:2, c("a", "b")), pred = factor(2 - (p > 0.4), 1:2, c("a", "b")))
        numbers <- c(all$trees, all$min_n, all$mean, all$n, all$std_err, last$.estimate, single$mean, p, unlist(curves),
            caret::prSummary(cbind(two, a = round(p, 2)), c("a", "b")), runif(1))
        words <- c(all$.metric, all$.estimator, all$.config, last$.metric)
        list(words = words, numbers = unname(ifelse(is.finite(numbers), numbers, -1)))"""
    given = {name: np.array(values) for name, values in grid.items()} | dict(
        zip(("ys", "xs"), np.array(_MEASURES).T, strict=True)
    )
    return session.run(code, d=table, **given)


def ours(seed):
    table, grid, metrics, is_bootstrap, rules = _script(seed)
    r.set_seed(seed)
    folds, split = (r.bootstraps if is_bootstrap else r.vfold_cv)(table, 3, strata="y"), r.initial_split(table)
    model = (r.C5_rules if rules else r.boost_tree)(trees=r.tune(), min_n=r.tune())
    tuned = r.tune_grid(model, "y ~ .", folds, grid=r.expand_grid(grid), metrics=["accuracy", *metrics])
    every, best = r.collect_metrics(tuned), r.finalize_model(model, r.select_best(tuned, metric="accuracy"))
    last = r.collect_metrics(r.last_fit(best, "y ~ .", split))
    single = r.collect_metrics(r.fit_resamples(r.decision_tree(min_n=4), "y ~ .", folds))
    p = predict(r.fit(r.boost_tree(sample_size=0.8), "y ~ .", table), table, type="prob").iloc[:, 0]
    is_first = table["y"].cat.codes == 0
    curves = [r.performance(r.prediction(p.round(2), is_first), *pair) for pair in _MEASURES]
    two = {"obs": np.where(is_first, "a", "b"), "pred": np.where(p > 0.4, "a", "b"), "a": p.round(2).to_numpy()}
    parts = [
        *(every[name] for name in ("trees", "min_n", "mean", "n", "std_err")),
        last[".estimate"],
        single["mean"],
        p,
    ]
    parts += [
        *(values for curve in curves for values in (curve.x_values, curve.y_values)),
        r.prSummary(two, ["a", "b"]),
        r.runif(1),
    ]
    numbers = np.concatenate(parts)
    words = [*every[".metric"], *every[".estimator"], *every[".config"], *last[".metric"]]
    return {"words": words, "numbers": np.where(np.isfinite(numbers), numbers, -1).tolist()}
