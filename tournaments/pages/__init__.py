"""Pages that draw on several subjects, and what all pages share."""
