"""What a session is given unasked: the brief, notes, and what survives a compaction."""
