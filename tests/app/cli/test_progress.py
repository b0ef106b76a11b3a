import io
import sys
import threading

from treetutor_app.cli import progress


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.has_shown_count = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "3/1,000" in text:
            self.has_shown_count.set()
        return super().write(text)


def test_long_work_shows_its_name_and_count_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress.progress_bar("Growing the trees") as report:
        report(3, 1000)
        assert terminal.has_shown_count.wait(30)
    assert "Growing the trees" in terminal.getvalue()


def test_short_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 600)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress.progress_bar("Growing the trees") as report:
        report(3, 1000)
    assert not terminal.getvalue()
