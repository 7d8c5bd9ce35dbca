"""Keep a memory safe from git: what git sees, how it merges, and what it could delete."""
