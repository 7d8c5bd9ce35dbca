"""What a memory is made of: entries, files, sections and settings, as types with their rules."""
