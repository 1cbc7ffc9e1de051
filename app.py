"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from core.paths import SHELL
from core.ui.server import apply_privacy_settings
from core.ui.service import BrowserKeys, UploadGate, housekeeping

apply_privacy_settings()
middleware = [Middleware(BrowserKeys), Middleware(UploadGate)]
app = st.App(SHELL, middleware=middleware, lifespan=housekeeping)
