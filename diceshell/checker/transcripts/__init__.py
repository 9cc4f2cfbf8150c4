"""Holds any dice program to transcripts of a model solution, by feeding both the same dice.

format.py       reads and writes a program's transcript
comparing.py    says whether output is as expected, in each of the three ways to match
older.py        keeps the transcripts of release 1.2.0 passing
playing.py      runs a program through transcripts, and finds where it first differs
checks.py       makes a requirement of each transcript
updating.py     has the model solution fill a transcript in
"""
