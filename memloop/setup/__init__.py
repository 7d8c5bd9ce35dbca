"""Put memloop into a host's project-level files, or take it out, and keep the rest of each file."""
