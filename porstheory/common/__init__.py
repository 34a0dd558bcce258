"""What every layer needs: checks of input, digits, files, seeds and parallel runs."""
