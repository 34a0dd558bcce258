"""Exact answers about PORS trees. Nothing here simulates."""
