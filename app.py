"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from core.paths import SHELL
from core.ui.server import apply_privacy_settings
from core.ui.service import BrowserKeys, housekeeping

apply_privacy_settings()
app = st.App(SHELL, middleware=[Middleware(BrowserKeys)], lifespan=housekeeping)
