"""`python -m memloop`; the launcher also runs this file directly."""

import os
import sys

if not __package__:
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from memloop.cli import main

sys.exit(main())
