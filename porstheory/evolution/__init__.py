"""The samplers and the steady-state GA of Ashlock and Lathrop (1996)."""
