"""`python -m pyc50`."""

import sys

from pyc50._cli import main

if __name__ == "__main__":
    sys.exit(main())
