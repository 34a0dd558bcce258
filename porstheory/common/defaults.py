"""Defaults that several layers share."""

#: The seed of every table, claim and command that is not given one.
SEED = 1
#: The number of trees in a population of Ashlock and Lathrop (1996).
POPULATION = 500
