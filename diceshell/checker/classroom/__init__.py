"""Grades a whole class, from a course site's download to its upload.

entries.py      lists a download's files, and sees which belong to one program
sites/          describes how each course site names files, and what it takes back
layout.py       decides how the whole download is laid out
download.py     sorts it into one submission for each student
submission.py   is all that one student handed in
workers.py      checks the submissions side by side
overview.py     writes the class's marks for the teacher
gradebook.py    reads and fills in a site's own export of its marks
upload.py       prepares what goes back to the site
"""
