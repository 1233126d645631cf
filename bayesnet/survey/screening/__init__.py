"""What the answers themselves show to be wrong."""
