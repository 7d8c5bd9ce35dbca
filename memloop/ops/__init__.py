"""One module for each verb. Its function takes a `Store`, returns data, and never prints."""
