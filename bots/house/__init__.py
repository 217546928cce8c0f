"""The bots that every ladder starts with. Each is one file, as an author might send it."""
