"""Many runs: their store, their statistics and the set-ups of the papers."""
