"""Every message as a typed struct, and the codec."""
