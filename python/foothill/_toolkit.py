"""Finds the toolkit. A wheel cannot hold links, so it carries an archive that is unpacked on first use."""

import os
import subprocess
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _unpack(archive: Path) -> Path:
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "foothill"
    root = home / archive.stem
    if root.exists():
        return root
    # Installed operators outlast an upgrade.
    (home / "opp" / "vendors").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        unfinished = Path(scratch) / "toolkit"
        unfinished.mkdir()
        subprocess.run(["tar", "--no-same-owner", "-xf", str(archive), "-C", str(unfinished)], check=True)
        (unfinished / "opp").symlink_to("../opp")
        try:
            unfinished.rename(root)
        except OSError:
            if not root.exists():
                raise
    return root


def toolkit_root() -> Path:
    """The folder that holds set_env.sh."""
    for archive in _PACKAGE.glob("toolkit-*.tar"):
        return _unpack(archive)
    for folder in _PACKAGE.parents:
        if (folder / "share" / "foothill" / "version").exists():
            return folder
    raise FileNotFoundError(f"{_PACKAGE} is part of no toolkit: install Foothill's wheel, or source set_env.sh")
