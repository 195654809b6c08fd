"""The report: a `Fit`, and perhaps new rows, in; one page that needs no other file, out. Read `page` first.

`contents` and `judgement` gather what it shows, as JSON. The scripts build the page from that within `page.html`, and
put every text of the user's in as text, never as markup.
"""
