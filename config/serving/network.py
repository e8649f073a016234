"""Ports, and the addresses at which browsers reach this machine."""

import socket
from ipaddress import IPv4Address, IPv4Network, ip_address

import ifaddr

# Ordered by how likely each is to be the Wi-Fi. The last range is also where container bridges live.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
VIRTUAL_INTERFACES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "wg", "tailscale")


def listen(host: str, port: int) -> socket.socket:
    """The socket that all web processes accept from. No other process can listen on its port."""
    candidates = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(candidates, key=lambda candidate: candidate[0] != socket.AF_INET)
    both_families = address[0] == "::" and socket.has_dualstack_ipv6()
    return socket.create_server(address, family=family, dualstack_ipv6=both_families)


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
