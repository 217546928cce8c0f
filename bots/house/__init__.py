"""The bots that every ladder starts with. Each is one file that stands alone."""
