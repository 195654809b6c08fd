# What the rpy2 worker loads into R.
suppressMessages({ library(C50); loadNamespace("caret") })
invisible(Sys.setlocale("LC_COLLATE", "C.UTF-8")); icuSetCollate(locale = "en_US")

# C50 keeps state between fits and can crash, so each request runs in a process of its own.
isolated <- function(code) {
  job <- parallel::mcparallel({
    sink(file(nullfile(), "w"), type = "message")
    value <- suppressWarnings(eval(parse(text = code), globalenv()))
    as.character(jsonlite::toJSON(value, digits = I(17), auto_unbox = TRUE, null = "null", na = "null"))
  }, silent = TRUE)
  result <- suppressWarnings(parallel::mccollect(job, wait = FALSE, timeout = 120))[[1]]
  if (is.null(result)) { tools::pskill(job$pid, tools::SIGKILL); return('{"failed": "crashed"}') }
  if (inherits(result, "try-error")) as.character(jsonlite::toJSON(list(failed = c(result)))) else result
}

answer <- function() {
  for (i in seq_len(1 + isTRUE(control$winnow))) {  # A winnowed fit is stable only from the second call on.
    set.seed(1)
    model <- C5.0(x, y, trials = trials, rules = rules, weights = weights, costs = costs,
                  control = do.call(C5.0Control, control))
  }
  stopifnot(nzchar(paste0(model$tree, model$rules)))
  importance <- function(metric) tryCatch({
    scores <- C5imp(model, metric)
    unname(Map(list, rownames(scores), scores$Overall))
  }, error = function(e) list())
  list(model = paste0(model$tree, model$rules), output = model$output, names = model$names, cost = model$cost,
       print = sub("(?s).*?\n\n", "", paste(capture.output(print(model)), collapse = "\n"), perl = TRUE),
       classes = as.character(predict(model, new)),
       prob = if (model$cost == "") unname(predict(model, new, type = "prob")),
       usage = importance("usage"), splits = importance("splits"))
}
