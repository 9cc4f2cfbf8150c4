"""The games that are played at a table, behind one interface, and how they are run."""
