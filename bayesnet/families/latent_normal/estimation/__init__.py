"""From answers to networks. Arrays in, arrays out."""
