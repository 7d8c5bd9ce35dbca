"""Find entries that contradict each other, by rules on their words.

`claims` reduces an entry to what it asserts, `contradiction` compares two claims, and `pairs`
applies that to entries. `phrasing`, `clause` and `lexicon` serve the first of these.
"""
