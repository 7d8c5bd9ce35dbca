"""Files and folders, whatever they hold."""
