import ifaddr
import pytest
import segno

from config.serving.welcome import welcome


@pytest.fixture
def interfaces(monkeypatch):
    def install(**addresses):
        adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    return install


def test_on_loopback_it_gives_the_address_and_the_link_while_there_is_one():
    assert "http://127.0.0.1:8000/first-run/abc/" in welcome("127.0.0.1", 8000, "abc")
    assert "first-run" not in welcome("127.0.0.1", 8000, None)
    assert "█" not in welcome("127.0.0.1", 8000, None)


def test_on_every_interface_it_draws_the_wifi_address(interfaces):
    interfaces(lo="127.0.0.1", docker0="172.17.0.1", eth0="169.254.3.4", wlan0="192.168.1.20", six=("fe80::1", 0, 2))
    printed = welcome("0.0.0.0", 8000, "abc")
    assert "http://192.168.1.20:8000/first-run/abc/" in printed
    assert "169.254" not in printed
    # Each character is two modules, lit where the code is light.
    drawn = [line[2:] for line in printed.splitlines() if set(line) & set("█▀▄")]
    dark = [[int(sign not in lit) for sign in line] for line in drawn for lit in ("█▀", "█▄")]
    code = [list(row) for row in segno.make("http://192.168.1.20:8000/", micro=False).matrix_iter(border=2)]
    assert dark[: len(code)] == code


def test_with_no_network_it_says_so(interfaces):
    interfaces(lo="127.0.0.1")
    assert "no local network" in welcome("0.0.0.0", 8000, None)
