"""What a model is given unasked: the brief, and the notes that come with a file or a prompt."""
