"""The memory as one self-contained HTML page."""
