"""Text as people type it and as their editors save it."""

import re
import unicodedata


def decode_text(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, which is Excel's plain "CSV"."""
    if not content:
        return ""
    from bs4 import UnicodeDammit  # slow to import, and most runs read no such file

    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return text.replace("\ufeff", "")  # files that were joined keep their byte-order marks


def composed(text: str) -> str:
    """Text with single spaces, and with the accents that macOS stores apart joined on."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """Text without its differences of case, spacing and accent form."""
    return composed(text).casefold()


def name_words(text: str) -> list[str]:
    """The words of a name, without case, punctuation, or the accents of Latin letters."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFD", text.casefold()))
    return re.findall(r"[^\s!-/:-@\[-`{-~]+", plain)


def name_keys(name: str) -> set[str]:
    """The forms in which a name is looked up: Canvas writes Ada Example as `exampleada`."""
    words = name_words(name)
    if any(word.isdigit() for word in words):  # `s_1_12` is neither `s_11_2` nor `s_12_1`
        return {" ".join(words)}
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
