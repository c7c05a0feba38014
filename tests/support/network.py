"""Faults of the network, on loopback."""

import ctypes
import socket
import struct

SO_ATTACH_FILTER, SO_DETACH_FILTER = 26, 27


def unplug(handle):
    """The kernel then throws away all that reaches this socket, and answers nothing, as if its cable were out."""
    drop_everything = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
    handle.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(drop_everything)))


def plug_in(handle):
    handle.setsockopt(socket.SOL_SOCKET, SO_DETACH_FILTER, 0)
