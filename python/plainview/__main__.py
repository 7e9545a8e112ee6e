"""``python -m plainview`` runs the command, for when pip's scripts folder is not on PATH."""

import os
import subprocess
import sys

from ._binary import find_binary
from ._errors import SetupError

if __name__ == "__main__":
    try:
        command = [find_binary(), *sys.argv[1:]]
        if sys.platform == "win32":  # whose exec does not wait
            sys.exit(subprocess.call(command))
        os.execvp(command[0], command)
    except (SetupError, OSError) as error:
        sys.exit(f"plainview: {error}")
