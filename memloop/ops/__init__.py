"""The operations. Each takes a `Store` first, returns data, and never prints."""
