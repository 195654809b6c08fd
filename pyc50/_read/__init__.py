"""Reading data: a file in, and batches of its rows out. It has no rules for what a value means; `_columns` has those.

Read `formats` first, which tells a file's format and gives its batches. `opening` decompresses and decodes.

    delimited    CSV and its kin. `layout` finds the table, by the grammar of `records`, and `clutter` passes over
                 the rows that are not data
    workbook     a sheet of Excel's or OpenDocument's, which then goes the same way
    arff, c45    Weka's files, and the `.names` and `.data` of C4.5 and C5.0
"""
