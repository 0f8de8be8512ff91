"""Reading a framebuffer as an image."""

import moderngl
import numpy as np
from numpy.typing import NDArray


def read_pixels(target: moderngl.Framebuffer) -> NDArray[np.uint8]:
    """uint8 (height, width, 4), top row first. `target` must not be multisampled."""
    width, height = target.size
    rows = np.empty((height, width, 4), np.uint8)
    target.read_into(rows, viewport=(0, 0, width, height), components=4)
    return rows[::-1].copy()


def premultiply(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Straight alpha to premultiplied, which filters and blends without dark fringes."""
    result = pixels.copy()
    result[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255
    return result


def unpremultiply(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Premultiplied alpha to the straight alpha of image files."""
    # Additive light has more colour than alpha. Straight alpha can only show it by covering that much.
    alpha = pixels.max(axis=2, keepdims=True).astype(np.uint16)
    color = (pixels[..., :3] * np.uint16(255) + alpha // 2) // np.maximum(alpha, 1)
    return np.concatenate([color, alpha], axis=2).astype(np.uint8)
