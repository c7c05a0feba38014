"""A TCP proxy on loopback that delays what passes through it, and can cut it."""

import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread


class SlowLink:
    """Half of `delay` falls on each way. For the first `spike` seconds of every `period`, nothing gets through."""

    def __init__(self, port, delay=0.06, spike=0.4, period=5):
        self._port, self._delay, self._spike, self._period = port, delay, spike, period
        self._listener, self._ends = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"ws://127.0.0.1:{self._listener.getsockname()[1]}/ws"
        Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ends.append(self._listener)
        self.cut()

    def cut(self):
        ends, self._ends = self._ends, []
        for end in ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                self._ends += ends
                for source, sink in (ends, ends[::-1]):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    held = SimpleQueue()
                    Thread(target=self._take, args=(source, held), daemon=True).start()
                    Thread(target=self._give, args=(held, sink), daemon=True).start()

    def _take(self, source, held):
        with suppress(OSError):
            while data := source.recv(65536):
                due = time.monotonic() + self._delay / 2
                held.put((due + max(self._spike - due % self._period, 0), data))
        held.put(None)

    def _give(self, held, sink):
        with suppress(OSError):
            for due, data in iter(held.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
