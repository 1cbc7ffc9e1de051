"""All that Foldline takes from Streamlit's private interface, for which its version is pinned."""

from collections.abc import Callable
from typing import Any

from streamlit import net_util, runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.dataframe_source_manager import _get_fragment_id
from streamlit.runtime.scriptrunner import get_script_run_ctx


def stop_address_lookups() -> None:
    """Streamlit asks outside hosts for this machine's addresses, to print and to check origins."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def release_uploads() -> None:
    """Free Streamlit's copies of this visitor's files, which would last the whole session."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def went_back_or_forward() -> bool:
    """Any other run may come with an address that the last run has since replaced."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def session_id() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def release_leftovers() -> None:
    """Streamlit drops expired sessions and served downloads only when other traffic comes."""
    server = runtime.get_instance()
    sessions: Any = server._session_mgr
    sessions._session_storage._cache.expire()
    server.media_file_mgr.remove_orphaned_files()


def redrawing() -> Callable[[], None]:
    """A function by which any thread can rerun the page or dialog that is being drawn now."""
    session, fragment = session_id(), _get_fragment_id()

    def rerun() -> None:
        if found := runtime.get_instance()._session_mgr.get_active_session_info(session):
            client = ClientState()
            client.CopyFrom(found.session._client_state)
            client.ClearField("widget_states")
            client.is_history_navigation = False
            client.fragment_id = fragment or ""
            found.session.request_rerun(client)

    def redraw() -> None:
        runtime.get_instance()._get_async_objs().eventloop.call_soon_threadsafe(rerun)

    return redraw
