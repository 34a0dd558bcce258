"""The PORS language: a tree, its value, its notation, its graph and its picture."""
