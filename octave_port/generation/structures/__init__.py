"""The structures of a `with` clause: how to draw, recognise and restore them."""
