"""Teams, and who stands behind an owner of bots. `members/teams/` changes them."""
