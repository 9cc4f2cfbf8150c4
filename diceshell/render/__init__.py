"""Turns the engines' values into text, CSV and pictures. Nothing here prints."""
