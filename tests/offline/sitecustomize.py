"""Refuses every connection and name look-up that would go past loopback.

conftest.py imports this, and puts its folder on PYTHONPATH. Python runs a module of this name
at start-up, so kernels, servers and workers that a test starts are held in the same way.
"""

import ipaddress
import socket
import sys

SENDING = {"socket.connect", "socket.sendto", "socket.sendmsg"}
LOOKING_UP = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}


def is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in (None, "", "localhost")
    return address.is_loopback or address.is_unspecified


def refuse_the_network(event, arguments):
    if event in LOOKING_UP:
        host = arguments[0]
    elif event in SENDING and isinstance(arguments[1], tuple):  # Otherwise it is a local path.
        host = arguments[1][0]
    else:
        return
    if not is_local(host):
        raise socket.gaierror(socket.EAI_NONAME, f"Tests may not reach {host!r}, only loopback")


sys.addaudithook(refuse_the_network)
