"""The WebSocket server: connections, the two protocols, and what waits to go out."""
