"""Finding things by their words: the query, entries, sessions, similarity and meaning."""
