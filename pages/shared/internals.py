"""Every use of Streamlit's internals. Check these before allowing a newer Streamlit.

`style.css` and the browser tests also rely on its element ids.
"""

from streamlit import net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def stay_offline() -> None:
    """Streamlit asks a web service for our address when a page of another origin connects."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def forget_upload(file_id: str) -> None:
    """Streamlit would keep every upload until the tab is closed, outside the memory budget."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def run_server(arguments: list[str]) -> None:
    from streamlit.web.cli import main

    main(["run", *arguments], prog_name="clustagree")
