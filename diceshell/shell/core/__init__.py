"""The classes and services that every command and game uses. None depends on a particular game."""
