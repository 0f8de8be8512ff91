"""Images of any depth and colour type, as straight-alpha RGBA bytes with the top row first."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError
from PIL.PngImagePlugin import PngInfo

from tussock.errors import TussockError
from tussock.formats.files import PathLike, read_bytes

Pixels = NDArray[np.uint8]

MAX_IMAGE_SIDE = 16384
MAX_IMAGE_PIXELS = 8192 * 8192
IMAGE_SUFFIXES = (".png", ".webp", ".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".tif", ".tiff")
# Pillow knows more, but some of those start other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TGA", "TIFF")


def load_image(path: PathLike) -> Pixels:
    """uint8 (height, width, 4)."""
    return decode_image(read_bytes(path), path)


def decode_image(data: bytes, path: PathLike) -> Pixels:
    """As `load_image`, for bytes that came from inside the file at `path`."""
    return image_pixels(open_image(data, path))


def image_pixels(image: Image.Image) -> Pixels:
    if not image.mode.startswith("I"):
        return np.array(image.convert("RGBA"))
    # Pillow clips 16-bit grey to 255 when it converts, which would turn the picture white.
    deep = np.asarray(image)
    grey = np.rint(deep.clip(0, 65535) / 257).astype(np.uint8)
    alpha = np.where(deep == image.info.get("transparency", -1), 0, 255).astype(np.uint8)
    return np.dstack([grey, grey, grey, alpha])


def open_image(data: bytes, path: PathLike) -> Image.Image:
    """A decoded Pillow image in its own mode, for readers that need its colour table."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            width, height = image.size
            if max(width, height) > MAX_IMAGE_SIDE or width * height > MAX_IMAGE_PIXELS:
                raise Image.DecompressionBombError
            image.load()
    except Image.DecompressionBombError:
        limit = f"{MAX_IMAGE_SIDE:,} pixels a side and {MAX_IMAGE_PIXELS:,} in all"
        raise TussockError(f"the image is too large; the limit is {limit}", path) from None
    except UnidentifiedImageError:
        raise TussockError(f"this is not an image that Tussock reads ({', '.join(_FORMATS)})", path) from None
    except Exception as error:  # Pillow's decoders raise whatever the damage leads to
        raise TussockError(f"the image is cut short or damaged ({error})", path) from None
    return image


def encode_png(pixels: Pixels, software: str = "") -> bytes:
    """A PNG of RGBA pixels, with no alpha channel if nothing is transparent."""
    opaque = pixels.shape[2] == 3 or bool((pixels[..., 3] == 255).all())
    text, file = PngInfo(), io.BytesIO()
    if software:
        text.add_text("Software", software)
    Image.fromarray(pixels[..., :3] if opaque else pixels).save(file, "PNG", pnginfo=text)
    return file.getvalue()
