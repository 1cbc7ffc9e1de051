from contextlib import closing

import pytest

from core.storage.database import Database
from tests import servers


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'new folder' / 'links.sqlite'}"
    else:
        with servers.postgresql() as address:
            yield address


@pytest.fixture
def database(url):
    with closing(Database(url)) as opened:
        yield opened
