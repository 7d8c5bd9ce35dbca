"""What the memory files mean: entries, their comments and the schema. Nothing here touches the disk."""
