"""The course's plot helpers, one topic a module.

Each draws on `ax` (by default pyplot's current axes) and returns it. None changes the backend or
any other setting of matplotlib, which is imported only when something is drawn.
"""
