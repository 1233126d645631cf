"""What is measured on networks and compared between groups."""
