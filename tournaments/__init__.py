"""The service: web pages, API, workers and command line."""
