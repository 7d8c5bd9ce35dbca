"""What memloop does at each of a host's events. `runner.main` is the way in."""
