"""The steps that the verbs which add entries have in common: drafting, filing and advising."""
