"""What `serve` prints once it listens. A terminal names no language, so it is in both."""

from io import StringIO
from ipaddress import ip_address

import segno
from django.urls import reverse

from config.serving.network import shared_hosts, site_address

# A phone needs dark marks on a light ground, whatever the terminal's own colours are.
WHITE_ON_BLACK, PLAIN = "\033[97;40m", "\033[0m"


def welcome(address: str, port: int, first_run_secret: str | None, *, in_colour: bool = False) -> str:
    """`address` is the numeric one that the web server listens on."""
    is_everywhere = ip_address(address).is_unspecified
    own = site_address(("::1" if ":" in address else "127.0.0.1") if is_everywhere else address, port)
    shared = [site_address(host, port) for host in shared_hosts(address)]
    parts = [f"Zongyang Records is at {own}/ (Ctrl-C stops it)\n枞阳牌谱已启动，按 Ctrl-C 停止。"]
    if shared:
        listed = "\n".join(f"  {site}/" for site in shared)
        parts.append(f"On phones on the same network, scan or open:\n同一网络里的手机，请扫码或打开：\n{listed}")
        parts.append(_qr_code(f"{shared[0]}/", in_colour))
    elif is_everywhere:
        parts.append(
            "This machine is on no local network, so phones cannot reach it.\n本机没有连上局域网，手机无法访问。"
        )
    if first_run_secret:
        # By the shared address, since invitations take theirs from the owner's browser.
        link = (shared[0] if shared else own) + reverse("first-run", args=[first_run_secret])
        parts.append(
            "Open this one-time link to make the first owner and club:\n"
            f"请打开这个一次性链接，创建第一位管理员和俱乐部：\n  {link}"
        )
    return "\n\n".join(parts) + "\n"


def _qr_code(text: str, in_colour: bool) -> str:
    drawn = StringIO()
    segno.make(text, micro=False).terminal(out=drawn, compact=True, border=2)
    lines = drawn.getvalue().splitlines()
    return "\n".join(f"  {WHITE_ON_BLACK}{line}{PLAIN}" if in_colour else f"  {line}" for line in lines)
