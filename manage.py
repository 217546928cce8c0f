#!/usr/bin/env python3
"""Django's management commands; the same as `arena manage`."""

import sys

from tournaments.serving.startup import run_management_command

if __name__ == "__main__":
    run_management_command(sys.argv)
