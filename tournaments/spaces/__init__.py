"""Spaces: the courses, clubs and hackathons of one server, and who belongs to each."""
