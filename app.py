"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from core.paths import SHELL
from core.ui.server import apply_privacy_settings

apply_privacy_settings()
app = st.App(SHELL)
