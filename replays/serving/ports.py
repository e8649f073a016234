import socket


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
