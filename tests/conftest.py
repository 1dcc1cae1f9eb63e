import os

import pytest
from huggingface_hub import constants

# As the command line does, for the tests that load the model in this process.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Keep drafts out of the user's cache, but go on using the backbones downloaded there."""
    monkeypatch.setenv("HF_HOME", constants.HF_HOME)
    folder = os.fspath(tmp_path_factory.mktemp("cache"))
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, folder)
