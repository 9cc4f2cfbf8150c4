"""Grades a whole class, from a course site's download to its upload.

download.py     sorts the downloaded files into one submission for each student
workers.py      checks the submissions side by side
overview.py     writes the class's marks, for the teacher
"""
