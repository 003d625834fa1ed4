"""Who may open a session. Every connection goes to our own server, whatever its headers say."""

import os
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.dashboard.launched import serving

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses a process group")

LAB, FOREIGN = "lab.invalid", "foreign.invalid"
ACCEPTED, REFUSED = 101, 403
# The command, with Streamlit's look-ups replaced by ones that only tell on it.
STUBBED = (
    "-c",
    "from streamlit import net_util; from clustagree_core.cli import main\n"
    "net_util.get_external_ip = net_util.get_internal_ip = lambda: print('LOOK-UP', flush=True)\n"
    "main()",
)


def handshake(port, host, origin):
    headers = {
        "Host": host,
        "Origin": f"https://{origin}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status


@pytest.mark.parametrize(("options", "lab"), [((), REFUSED), (("--behind-proxy", LAB), ACCEPTED)])
def test_only_named_hosts_get_a_session_and_nothing_is_looked_up(options, lab, tmp_path):
    with serving(tmp_path, *options, python=STUBBED) as (port, server):
        assert handshake(port, "localhost", "localhost") == ACCEPTED
        assert handshake(port, LAB, LAB) == lab
        assert handshake(port, FOREIGN, FOREIGN) == REFUSED
        assert handshake(port, "localhost", FOREIGN) == REFUSED
        assert server.end("Ctrl-C") == 0
    assert "LOOK-UP" not in server.output
    assert "Traceback" not in server.output
