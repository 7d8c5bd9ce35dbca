"""Pure functions on text. The modules that hooks load compile no pattern until one is needed."""
