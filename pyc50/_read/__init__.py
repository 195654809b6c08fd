"""Reading data: a file in, a DataFrame out.

Read `records` first. It finds the table in delimited text, and `cells` gives each column R's type.
"""
