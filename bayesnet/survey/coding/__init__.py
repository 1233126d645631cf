"""A frame to answers: which columns and rows, what is missing, and in what order."""
