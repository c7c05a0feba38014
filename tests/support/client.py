"""A client over a real socket. Its framing is that of `websockets`, which shares no code with the server."""

import json
from itertools import count

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol
from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory as Deflate
from websockets.frames import Close, Frame, Opcode
from websockets.protocol import OPEN
from websockets.uri import parse_uri

PATIENCE = 30


class Client(Protocol):
    """The server's close arrives as a last message: {"type": "closed", "code": …, "reason": …}."""

    def __init__(self, url, origin=None):
        self.ws = ClientProtocol(parse_uri(url), origin=origin, extensions=[Deflate()], max_size=None)
        self.heard = []
        """Every message so far, read or not."""
        self.lost = Deferred()
        self._unread, self._refs, self._closed = DeferredQueue(), count(1), False

    @classmethod
    async def dial(cls, port, path="/ws", source="127.0.0.1", origin=None, host="127.0.0.1"):
        """Connected, with `hello` read. Any 127.x.y.z may be the source. `host` is only the header."""
        endpoint = TCP4ClientEndpoint(reactor, "127.0.0.1", port, bindAddress=(source, 0))
        client = await connectProtocol(endpoint, cls(f"ws://{host}:{port}{path}", origin))
        client.hello = await client.next()
        return client

    def connectionMade(self):
        self.transport.setTcpNoDelay(True)
        self.ws.send_request(self.ws.connect())
        self.flush()

    def dataReceived(self, data):
        self.ws.receive_data(data)
        events = self.ws.events_received()
        self.flush()
        for event in events:
            if not isinstance(event, Frame):
                self.response = event
            elif event.opcode is Opcode.TEXT:
                self._hear(json.loads(event.data))
            elif event.opcode is Opcode.CLOSE:
                close = Close.parse(event.data)
                self._hear_close(close.code, close.reason)

    def connectionLost(self, reason=None):
        self._hear_close(1006, "")
        self.lost.callback(None)

    def flush(self):
        self.transport.write(b"".join(self.ws.data_to_send()))

    def send(self, kind, /, **fields):
        self.send_text(json.dumps({"type": kind, **fields}))

    def send_text(self, text):
        if self.ws.state is OPEN:
            self.ws.send_text(text.encode() if isinstance(text, str) else text)
            self.flush()

    def next(self):
        return self._unread.get().addTimeout(PATIENCE, reactor)

    async def up_to(self, kind, **fields):
        """The messages up to and including the first that matches."""
        messages = []
        while True:
            messages.append(message := await self.next())
            if message["type"] == kind and fields.items() <= message.items():
                return messages
            assert message["type"] != "closed", f"closed while waiting for {kind}: {messages[-3:]}"

    async def expect(self, kind, **fields):
        return (await self.up_to(kind, **fields))[-1]

    async def drain(self):
        """All that the server has said so far, once it has handled all that was sent."""
        self.send("ping", n="drain")
        return (await self.up_to("pong", n="drain"))[:-1]

    async def ask(self, kind, /, **fields):
        """A request's answer. `self.news` has what came before it."""
        ref, self.news = next(self._refs), []
        self.send(kind, ref=ref, **fields)
        while (message := await self.next()).get("ref") != ref:
            assert message["type"] != "closed", message
            self.news.append(message)
        return message

    async def do(self, kind, /, **fields):
        answer = await self.ask(kind, **fields)
        assert answer["type"] == "ok", answer
        return answer

    async def refusal(self, kind, /, **fields):
        return (await self.ask(kind, **fields)).get("code")

    async def close_reason(self):
        return (await self.expect("closed"))["reason"]

    def last(self, kind):
        return next(message for message in reversed(self.heard) if message["type"] == kind)

    async def hang_up(self):
        self.transport.loseConnection()
        await self.lost

    def _hear(self, message):
        self.heard.append(message)
        self._unread.put(message)

    def _hear_close(self, code, reason):
        if not self._closed:
            self._closed = True
            self._hear({"type": "closed", "code": code, "reason": reason})
