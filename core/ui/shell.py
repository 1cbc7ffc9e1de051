"""Runs before every page: the title, the logo and the navigation."""

import streamlit as st

from core import paths
from core.ui import navigation

st.set_page_config(page_title="Foldline", page_icon=paths.ICON.read_text("utf-8"), layout="wide")
st.logo(str(paths.LOGO), icon_image=str(paths.LOGO), size="large")
page = st.navigation(navigation.pages(), position="top")
page.run()
