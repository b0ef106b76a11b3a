import pytest

from treetutor.text import language


@pytest.fixture
def locales(tmp_path, monkeypatch):
    """Stand an empty folder in for the catalogues."""
    monkeypatch.setattr(language, "LOCALES", tmp_path)
    language.translations.cache_clear()
    yield tmp_path
    language.translations.cache_clear()
