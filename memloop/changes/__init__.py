"""Read the working tree's change and describe it. Nothing here writes."""
