import runpy
import socket
import tomllib

from streamlit.web.server.server_util import is_url_from_allowed_origins

from treetutor_app.locations import ROOT


def test_another_origin_is_refused_without_opening_a_socket(monkeypatch):
    runpy.run_path(str(ROOT / "app.py"))
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError

    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, refuse)
    assert not is_url_from_allowed_origins("http://other.example")
    assert attempts == []


def test_the_server_keeps_to_this_machine_by_default():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "localhost"
    assert config["browser"]["gatherUsageStats"] is False
