"""A file to a frame, with what the file declares about its columns."""
