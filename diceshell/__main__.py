"""Lets `python -m diceshell` start the shell."""

import sys

from diceshell.cli import main

sys.exit(main())
