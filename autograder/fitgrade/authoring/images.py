"""The images that a notebook's Markdown links to."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote, urlsplit

_CODE_OR_IMAGE = re.compile(
    r"""(?s:```.*?```)|`[^`\n]*`"""
    r"""|!\[[^\]]*\]\(\s*(?:(<[^>]+>)|([^\s)]+))|<img\b[^>]*?\bsrc=["']([^"']+)"""
)


def _local(match: re.Match[str]) -> tuple[str, str] | None:
    link = match[1] or match[2] or match[3]
    if not link or (parts := urlsplit(link.strip("<>"))).scheme or parts.netloc:
        return None
    return link, posixpath.normpath(unquote(parts.path))


def local_images(markdown: str) -> Iterator[tuple[str, str]]:
    """Each link to an image beside the notebook, as written and as a path."""
    return filter(None, map(_local, _CODE_OR_IMAGE.finditer(markdown)))


def with_images_embedded(markdown: str, files: Mapping[str, bytes]) -> str:
    """Markdown that shows its images without the files beside it."""

    def embed(match: re.Match[str]) -> str:
        if not (local := _local(match)):
            return match[0]
        link, path = local
        data = base64.b64encode(files[path]).decode()
        return f"{match[0].removesuffix(link)}data:{mimetypes.guess_type(path)[0]};base64,{data}"

    return _CODE_OR_IMAGE.sub(embed, markdown)
