"""``python -m porstheory.tables``, which is the command ``porstheory tables``."""

from porstheory.cli.main import main
from porstheory.cli.tables import command

if __name__ == "__main__":
    main(command=command, name="python -m porstheory.tables")
