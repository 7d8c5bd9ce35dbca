"""The SubagentStart hook. Its work is in memloop/hooks/subagent_start.py."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from memloop.hooks.runner import main

main("subagent_start", *sys.argv[1:2])
