"""What the papers print and state, and the check of each."""
