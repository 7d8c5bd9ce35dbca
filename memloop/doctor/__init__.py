"""Find, and mend, what merges, crashes and hand edits leave behind."""
