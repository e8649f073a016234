"""Where a webhook may point. Anyone who owns a club chooses that, so it must not reach the server's own network."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from games.common.problems import BadRequest

MAX_URL_LENGTH = 2000
DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_.-]{1,253}")
_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\\]")
# The last 32 bits of these are an IPv4 address: mapped addresses and NAT64.
_CARRYING_IPV4 = [ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]
_IPV6_UNICAST = ip_network("2000::/3")
# Some versions of Python call these global: protocol assignments, 6to4 and Teredo tunnels, and Azure's host agent.
_NOT_PUBLIC = [
    ip_network(network) for network in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "2001::/23", "168.63.129.16")
]


@dataclass(frozen=True)
class Target:
    """A URL's parts in ASCII, as a request needs them."""

    is_https: bool
    host: str
    port: int
    path: str


class PrivateAddress(Exception):
    pass


def clean_url(url: str) -> str:
    """A host name is not looked up here, since its address can change. `resolve` checks it at every delivery."""
    url = url.strip()
    try:
        host = target_of(url).host
    except ValueError:
        detail = _("Give an address such as https://example.com/hook, with no spaces, user name or password.")
        raise BadRequest("invalid_url", detail, pointer="/url") from None
    address = _evident_address(host)
    if address and not is_allowed(address):
        detail = _(
            "This address is on the server itself or a private network. "
            "Whoever runs the server can allow it with ZONGYANG_WEBHOOK_ALLOWED_NETWORKS."
        )
        raise BadRequest("private_address", detail, pointer="/url")
    return url


def target_of(url: str) -> Target:
    """Raises ValueError for anything but a plain HTTP or HTTPS URL."""
    parts = urlsplit(url)
    is_plain = len(url) <= MAX_URL_LENGTH and not _SPACE_OR_CONTROL.search(url) and not set("@%") & set(parts.netloc)
    if not is_plain or parts.scheme not in DEFAULT_PORTS or not parts.hostname or parts.port == 0:
        raise ValueError(url)
    host = parts.hostname.encode("idna").decode()
    if not _HOST_NAME.fullmatch(host):
        IPv6Address(host)
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    port = parts.port or DEFAULT_PORTS[parts.scheme]
    return Target(parts.scheme == "https", host, port, quote(path, safe="/?%:@!$&'()*+,;=[]"))


def resolve(target: Target) -> list[str]:
    """The host's addresses, if all are allowed. Connect to these, since a second lookup could give others."""
    found = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not all(map(is_allowed, addresses)):
        raise PrivateAddress(target.host)
    return addresses


def is_allowed(text: str) -> bool:
    address = ip_address(text)
    if any(address in network for network in _CARRYING_IPV4):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in settings.WEBHOOK_ALLOWED_NETWORKS):
        return True
    is_unicast = not address.is_multicast if address.version == 4 else address in _IPV6_UNICAST
    return is_unicast and address.is_global and not any(address in network for network in _NOT_PUBLIC)


def _evident_address(host: str) -> str | None:
    """The address of a host that needs no lookup, in any spelling, such as 0x7f.1."""
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return "127.0.0.1"
    with suppress(OSError):
        return socket.inet_ntoa(socket.inet_aton(host))
    return host if ":" in host else None
