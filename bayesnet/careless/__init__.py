"""What is left of a difference once careless answers and response styles are allowed for."""
