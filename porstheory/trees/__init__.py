"""The PORS language: a tree, its value, its notation and its graph."""
