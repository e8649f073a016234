"""Where browsers can reach a server. This reads the machine's own interfaces and sends nothing."""

from ipaddress import IPv4Address, IPv4Network, ip_address

import ifaddr

# Likeliest to be the Wi-Fi first. The last range is also where container bridges live.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
VIRTUAL_INTERFACES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "wg", "tailscale")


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
