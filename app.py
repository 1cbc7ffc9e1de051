"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from core.paths import SHELL

app = st.App(SHELL)
