"""The PreToolUse hook. Its work is in memloop/hooks/pre_tool_use.py."""

import gc
import os
import sys

gc.disable()  # a hook is over before its garbage matters
sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from memloop.hooks.runner import main

main("pre_tool_use", *sys.argv[1:2])
