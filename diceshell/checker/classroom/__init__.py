"""Grades a whole class, from a course site's download to its upload.

entries.py      lists a download's files, and sees which belong to one program
sites/          describes how each course site names files, and what it takes back
layout.py       decides how the whole download is laid out
download.py     sorts it into one submission for each student
submission.py   is all that one student handed in
workers.py      checks the submissions side by side
decisions.py    reads and writes the file with a teacher's decisions
marks.py        makes each student's mark of the report and those decisions
looks.py        sorts the marks that wait into what a teacher must look at
look_text.py    writes each look, on one screen
overview.py     writes the class's marks for the teacher
gradebook.py    reads and fills in a site's own export of its marks
upload.py       prepares what goes back to the site
"""
