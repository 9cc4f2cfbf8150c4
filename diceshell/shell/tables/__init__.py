"""Seats players and runs games at a table. This code is shared by Gutsy and scorecard Yahtzee.

A *table* is a set of players and rules, which the shell keeps in a `Session`. A *seat* is a
player's index at the table, counted from 0. A *run* is the series of games that one command starts.
*Real dice* are physical dice whose faces the user types in, after `set dice manual`.

    seating.py          opens tables, and names and finds their players
    runs.py             starts a run, using one of the next two modules
    automatic.py        plays a run that needs no input from the user
    stepwise.py         plays a run one move at a time, for humans or real dice
    throwing.py         gets the dice for one move
    going_back.py       `undo` and `fix`
    coaching.py         the coach's comments and the short review
    records.py          the file of games that people have finished
    recorded_games.py   rebuilds games from that file
"""
