"""Where training runs. Nothing here chooses a device: JAX takes a GPU if it finds one."""


def device_note() -> str:
    """A sentence that names the device on which JAX puts new arrays. This loads JAX, which workers never should."""
    import jax

    (device,) = jax.device_put(0).devices()
    if device.platform == "cpu":
        return "Training on the CPU."
    return f"Training on {device.platform.upper()} {device.id} ({device.device_kind})."
