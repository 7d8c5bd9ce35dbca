"""Find entries that contradict each other, by rules on their words.

`claims` reduces an entry to what it asserts, with `clause` and `lexicon`.
`contradiction` compares two claims, and applies that to entries.
"""
