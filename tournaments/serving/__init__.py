"""Starting and keeping up the processes of an arena."""
