"""Where the dashboard's own files are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent

APP = _ROOT / "app.py"
CONFIG = _ROOT / ".streamlit" / "config.toml"
PAGES = _ROOT / "pages"
SAMPLES = _ROOT / "sample_data"
SHELL = _PACKAGE / "ui" / "shell.py"
ICON = _PACKAGE / "ui" / "icon.svg"
LOGO = _PACKAGE / "ui" / "logo.svg"
