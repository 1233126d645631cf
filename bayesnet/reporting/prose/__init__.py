"""The sentences of a comparison's answer: a module for each of the reader's questions."""
