"""The tables and plots themselves. Every module here is imported to fill the registry."""
