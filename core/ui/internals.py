"""All that Foldline takes from Streamlit's private interface, for which its version is pinned."""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def release_uploads() -> None:
    """Free Streamlit's copies of this visitor's files, which would last the whole session."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def went_back_or_forward() -> bool:
    """Any other run may come with an address that the last run has since replaced."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation
