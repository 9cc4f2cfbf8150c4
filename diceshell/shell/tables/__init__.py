"""Seats players and runs games at a table, whichever game the table plays."""
