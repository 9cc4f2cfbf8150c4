"""Grades a whole class, from a course site's download to the files that are uploaded back.

A *download* is the folder or archive with everyone's work, and a *site* is a course site such as
Canvas or Moodle. Each student has one row in the results, identified by a unique *label*. A mark
that is not certain *waits*: it is only a proposal until the teacher has decided it.

entries.py      lists a download's files, and works out which belong to the same program
sites/          describes how each site names its files, and what can be uploaded to it
layout.py       works out how the whole download is laid out
download.py     sorts the download into one submission for each student
submission.py   holds everything that one student handed in
workers.py      checks the submissions in parallel
decisions.py    reads and writes the file of the teacher's decisions
rulings.py      works out which decision is about each student, and whether it still holds
marks.py        combines the checker's reports with those decisions to give marks
looks.py        puts the waiting marks in order as "looks", each needing one decision
look_text.py    formats each look to fit one screen
overview.py     formats the class's marks for the teacher
own_results.py  remembers which files a rerun may replace
gradebook.py    reads and fills in the grade book that a site exports
upload.py       prepares the files to upload to the site
"""
