"""Turns what the checker finds into a report, and formats that for its readers.

requirement.py      requirements, and the findings that they yield
checklist.py        collects the findings
cases.py            finds what a requirement's failures have in common
report.py           the result, as data
review.py           decides whether a mark is certain, or waits for a teacher
report_text.py      formats a report as text, JSON and CSV
gradescope.py       formats a report for Gradescope
"""
