import pytest

from mlagentbench.sandbox import factory


@pytest.fixture(autouse=True)
def no_sandbox(monkeypatch):
    def refuse(_):
        pytest.fail("a test that needs a sandbox belongs in tests/backends or tests/e2e")

    monkeypatch.setattr(factory, "open_backend", refuse)
