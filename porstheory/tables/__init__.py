"""Tables and plots, and how they are written."""
