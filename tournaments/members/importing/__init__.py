"""Importing a class list. A sheet is read as a roster, which gives a plan, which is enrolled."""
