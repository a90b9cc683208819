"""The `foothill` command of a wheel."""

import os
import sys

from foothill._toolkit import toolkit_root


def main() -> None:
    os.execv(toolkit_root() / "bin" / "foothill", ["foothill", *sys.argv[1:]])


if __name__ == "__main__":
    main()
