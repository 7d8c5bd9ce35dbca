"""How the model is written as text: pages, comments, batches and the schema. No disk access."""
