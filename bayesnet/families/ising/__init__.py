"""Yes/no answers as an Ising model, whose edges are log odds ratios."""
