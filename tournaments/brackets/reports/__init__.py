"""Reading a tournament for its pages, API and exports."""
