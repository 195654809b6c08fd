"""Models in files: a `Fit` in and a file out, or the reverse.

For our own JSON, read `json_model` first; `state_writer` and `state_reader` go between a `Fit` and plain data, under
the names in `format`. For R's files, read `rds_writer` and `rds_reader`. The reader has `r_unserialize` make
`r_objects` of the bytes, `r_wrappers` and `r_recipes` find the model and what prepares its rows, and
`model_parser` and `r_language` read its text and its formula. `disk` reads and writes for both.
"""
