"""`--fix`: from the changes that checks ask for to files on disk."""
