"""Where the files are, and how bytes get to and from them. Standard library only."""
