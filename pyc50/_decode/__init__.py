"""Decoding: a column's cells in, and its values out, with the `Decoder` that reads new cells in the same way.

Read `decoder` first, and then `learning`, which has the steps in order. Each kind of value has one module, with its
decoder and the step that learns it: `numbers`, `dates`, `times` and `levels`. They see a column as the distinct cells
of `text`, and work on all the cells of one of its `shapes` at once. `formats` finds how a date or a time is spelled.

`whole_tables` reads every column of a file, and `remembering` hands its decoders on to a fit. `identifiers` and
`totals` tell the columns and the rows that are not data.
"""
