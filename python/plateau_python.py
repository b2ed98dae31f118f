"""The command `plateau-python`, by which the program reaches the Python that pip installed it for.

It lies outside the package because it starts before every script, and importing the package takes time.
"""

import os
import sys


def main() -> None:
    os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
