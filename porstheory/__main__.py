"""``python -m porstheory``, which is the command ``porstheory``."""

from porstheory.cli.main import main

if __name__ == "__main__":
    main()
