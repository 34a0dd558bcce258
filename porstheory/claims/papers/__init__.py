"""The claims themselves. Every module here is imported to fill the ledger."""
