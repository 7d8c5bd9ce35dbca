"""The PostToolUse hook. Its work is in memloop/hooks/post_tool_use.py."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from memloop.hooks.runner import main

main("post_tool_use", *sys.argv[1:2])
