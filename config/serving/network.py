"""Ports, and the addresses at which browsers reach this machine."""

import socket
from ipaddress import IPv4Address, IPv4Network, ip_address

import ifaddr

# Ordered by how likely each is to be the Wi-Fi. The last range is also where container bridges live.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
VIRTUAL_INTERFACES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "wg", "tailscale")


def check_free(host: str, port: int) -> tuple[str, int]:
    """The numeric address and port to listen on (any free port for 0). Raises OSError if that is not possible.

    The web server shares its port between processes, so it would not notice another copy of the service.
    """
    candidates = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(candidates, key=lambda candidate: candidate[0] != socket.AF_INET)
    with socket.socket(family) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(address)
        bound_address, bound_port, *_ = probe.getsockname()
    return bound_address, bound_port


def is_listening(address: str, port: int) -> bool:
    loopback = {"0.0.0.0": "127.0.0.1", "::": "::1"}
    try:
        socket.create_connection((loopback.get(address, address), port), timeout=1).close()
    except OSError:
        return False
    return True


def site_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def shared_hosts(listening_on: str) -> list[str]:
    """The addresses that other machines can use, best first."""
    address = ip_address(listening_on)
    if address.is_unspecified:
        return _own_addresses()
    return [] if address.is_loopback else [listening_on]


def _own_addresses() -> list[str]:
    found = [
        (adapter.name.startswith(VIRTUAL_INTERFACES), IPv4Address(own.ip))
        for adapter in ifaddr.get_adapters()
        for own in adapter.ips
        if isinstance(own.ip, str)  # An IPv6 address comes as a tuple.
    ]
    ranked = sorted(
        (is_virtual, [address not in network for network in HOME_NETWORKS], address)
        for is_virtual, address in found
        if not address.is_loopback and not address.is_link_local
    )
    return [str(address) for *_rank, address in ranked]
