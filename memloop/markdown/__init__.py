"""A lossless Markdown editor: text in, text out. It knows nothing of memory."""
