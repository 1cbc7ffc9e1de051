from pathlib import Path

import pytest


def symlink(target, link):
    """Skip the test where that is not allowed, as on Windows outside developer mode."""
    try:
        Path(link).symlink_to(target, Path(target).is_dir())
    except OSError as error:
        pytest.skip(f"Cannot make a symbolic link: {error}")
