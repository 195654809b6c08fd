"""Reading data: a file in, a DataFrame out.

Read `data` first: it is `read_data`, which chooses among the formats.

    delimited    CSV and its kin. `text` decompresses and decodes, `layout` finds the table, `records` checks its rows,
                 and `cells` gives each column R's type
    arff, c45    Weka's files, and the `.names` and `.data` of C4.5 and C5.0
    names        R's way of making a header into a name
"""
