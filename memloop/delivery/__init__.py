"""The few entries worth giving unasked, for a prompt, a failing command or an opened file."""
