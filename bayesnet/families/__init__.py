"""All that is particular to a model of the answers."""
