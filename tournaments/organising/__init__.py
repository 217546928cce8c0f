"""The life of a space: making, changing, archiving, copying, exporting and erasing it."""
