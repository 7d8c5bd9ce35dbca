"""What the verbs that find entries have in common: users' filters, links and ranking by meaning."""
