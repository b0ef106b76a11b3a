"""The undocumented parts of Streamlit that the app uses are still there, and one module uses them."""

import inspect
import pkgutil
import re
import tomllib

import pytest
import streamlit
from packaging.requirements import Requirement

from treetutor_app.locations import ROOT

USED = {
    "net_util": "get_external_ip get_internal_ip",
    "runtime:Runtime": "instance is_active_session close_session _session_mgr",
    "runtime.session_manager:SessionManager": "get_session_info",
    "runtime.app_session:AppSession": "_session_state _fragment_storage",
    "runtime.state.safe_session_state:SafeSessionState": "_state",
    "runtime.state.session_state:SessionState": "_get_widget_id _new_widget_state",
    "runtime.state.session_state:WStates": "states",
    "runtime.fragment:MemoryFragmentStorage": "clear",
    "runtime.memory_uploaded_file_manager:MemoryUploadedFileManager": "remove_file",
    "runtime.scriptrunner_utils.script_requests:ScriptRequests": "_state",
    "runtime.scriptrunner_utils.script_run_context:ThreadState": "get",
    "runtime.scriptrunner_utils.script_run_context:ScriptRunContext": (
        "session_id page_script_hash is_history_navigation yield_check script_requests uploaded_file_mgr "
        "pages_manager session_state"
    ),
}


@pytest.mark.parametrize("owner", USED)
def test_what_the_app_reaches_for_is_still_there(owner):
    """By the source, since most are set on instances, and assigning to a lost name would raise nothing."""
    source = inspect.getsource(pkgutil.resolve_name(f"streamlit.{owner}"))
    gone = [name for name in USED[owner].split() if not re.search(rf"(def |self\.|\n    ){name}\b", source)]
    assert not gone, f"Streamlit {streamlit.__version__} has no {gone} in {owner}: mend streamlit_insides.py"


def test_no_other_module_reaches_inside():
    files = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("treetutor_app/**/*.py")]
    inside = re.compile(r"streamlit\.(runtime|proto|elements)|net_util|\bst\._")
    assert [file.name for file in files if inside.search(file.read_text("utf-8"))] == ["streamlit_insides.py"]


def test_an_install_gets_the_minor_version_that_is_tested():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    allowed = next(one.specifier for one in map(Requirement, needs) if one.name == "streamlit")
    major, minor = map(int, streamlit.__version__.split(".")[:2])
    assert [f"{major}.{minor + step}" in allowed for step in (-1, 0, 1)] == [False, True, False]
