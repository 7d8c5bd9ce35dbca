"""`python -m memloop`; the launcher also runs this file directly."""

import os
import sys

if not __package__:
    # Python may have put this folder on the path, where `secrets/` would hide the standard module.
    package = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [os.path.dirname(package), *(place for place in sys.path if place != package)]

from memloop.cli import main

sys.exit(main())
