"""Results as terminal output, JSON and one HTML page.

A feature describes its results with `blocks`, and leaves their looks to this package:

    blocks        headings, text, tables with verdicts, deferred plots; chapters and a page of them
    terminal      `show(*blocks)`
    page          `page_files(page)`: index.html, which stands alone, and each plot as a PNG
    folder        `OutputFolder(path, command).write(files)`, which spares the user's own files
    jsontext      `to_json(value)`
    spreadsheet   `csv_text(rows)`, in which no text can become a formula
    drawing       a plot as PNG bytes, or in a window

None of them imports rich, jinja2 or matplotlib before it is used.
"""
