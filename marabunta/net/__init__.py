"""WebSocket sessions, the HTTP API, and the client that flies a bot over the network."""
