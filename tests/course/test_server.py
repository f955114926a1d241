"""The JupyterLab server that the course starts."""

import socket
import urllib.error
import urllib.request

import pytest
from browser import lab


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    """Start the course on a port that is already taken."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with lab(tmp_path_factory.mktemp("lab"), port=port) as link:
            assert f":{port}/" not in link
            yield link


def test_the_server_wants_its_token(link):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        direct.open(link.split("/lab")[0] + "/api/contents")
    refusal.value.close()
