"""What the tools return: plain data that can also show itself."""

import html
import json
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._files import FilePath, write_file


class ModelWarning(UserWarning):
    """What the `sprat` command would print as a warning."""


def warn(messages: Iterable[str], stacklevel: int = 1) -> None:
    """A `stacklevel` of 1 blames the caller of the function that calls this."""
    for message in messages:
        warnings.warn(message, ModelWarning, stacklevel=stacklevel + 2)


def preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


class Result(dict[str, Any]):
    """A command's `--json` output. It prints, and shows in a notebook, as the command's text."""

    def __init__(self, data: Mapping[str, Any], text: str) -> None:
        super().__init__(data)
        self._text = text

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_html_(self) -> str:
        return preformatted(str(self))


def result_of(answer: tuple[str, str, list[str]]) -> Result:
    data, text, messages = answer
    warn(messages, stacklevel=2)
    return Result(json.loads(data), text)


class Report(dict[str, Any]):
    """The data of a report. `html` is its self-contained page, which a notebook shows."""

    def __init__(self, data: Mapping[str, Any], page: str, model_path: Path | None) -> None:
        super().__init__(data)
        self.html = page
        self._model_path = model_path

    def save(self, path: FilePath) -> None:
        write_file(path, self.html.encode(), self._model_path)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="Sprat report" sandbox="allow-scripts" '
            f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )
