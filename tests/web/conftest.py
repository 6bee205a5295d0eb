import pytest

from tests.web.client import Client


@pytest.fixture
def client(here, tmp_path_factory):
    return Client(here, tmp_path_factory.mktemp("scratch"))
