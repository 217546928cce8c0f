"""Game reviews for the owners of bots, and for people who have played one."""
