"""The checker's commands. This is its only door: `cli.py` adds them to the shell's catalog.

declarations.py     declares `check`, `grade` and `replay --program`
checking.py         carries out `check`
replaying.py        carries out `replay --program`
grading.py          carries out `grade`
grade_files.py      writes the files of `grade`
deciding.py         asks a teacher about the marks that wait
confining.py        decides how the programs are confined
"""
