"""Find secrets in text, by what stands around a value and by the value itself.

`providers` knows tokens by their prefix. `places` finds the values that stand where a secret would,
and `values` says whether the value looks the part.
Every pattern starts at a fixed word and looks a bounded way ahead, so time is linear.
"""
