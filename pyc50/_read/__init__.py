"""Reading data: a file in, and batches of its rows out. It has no rules for what a value means; `_decode` has those.

Read `formats` first, which tells a file's format and gives its batches. `opening` decompresses and decodes.

    delimited    CSV and its kin. `separators` finds the grammar of its `records`, which Arrow then parses as `rows`
    workbook     a sheet of Excel's or OpenDocument's, whose typed cells come from `sheets`
    arff, c45    Weka's files, and the `.names` and `.data` of C4.5 and C5.0

For the first two, `headers` finds the table among the first rows, and `clutter` passes over the rows that are not data.
"""
