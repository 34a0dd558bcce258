"""Defaults that several layers share."""

#: The seed of every table, claim and command that is not given one.
SEED = 1
