"""Models in files: a `Fit` in and a file out, or the reverse.

For our own JSON, read `json_model` first; `state_writer` and `state_reader` go between a `Fit` and plain data, under
the names in `format`. For R's files, read `rds_reader` and `rds_writer`, which use `r_objects`, `r_language` and
`model_parser`. `disk` does the reading and writing for both.
"""
