"""An engine's textures and buffers, and the oracles of `content` and `lifetime`."""
