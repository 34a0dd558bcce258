"""Registrations that wait until they are needed, to keep start-up short."""

import importlib
import pkgutil


def import_modules(package: str) -> None:
    """Import every module of `package`, so that each runs its registrations."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
