"""Extract the executable code of a MATLAB live script from its `matlab/document.xml`."""

from xml.etree import ElementTree

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A copy of the neighbouring mc:Choice element, for older releases.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


class _CodeCollector:
    """A parser target that builds no tree, so memory does not grow with the element count."""

    def __init__(self) -> None:
        self.fragments: list[str] = []
        self._fallback_depth = 0
        self._is_in_code = self._is_in_text = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == _FALLBACK:
            self._fallback_depth += 1
        elif tag == f"{_WORD}pStyle" and not self._fallback_depth:
            self._is_in_code = attributes.get(f"{_WORD}val") == "code"
        self._is_in_text = tag == f"{_WORD}t"

    def data(self, text: str) -> None:
        if self._is_in_code and self._is_in_text and not self._fallback_depth:
            self.fragments.append(text)

    def end(self, tag: str) -> None:
        self._is_in_text = False
        if tag == _FALLBACK:
            self._fallback_depth -= 1
        elif tag == f"{_WORD}p" and self._is_in_code and not self._fallback_depth:
            self.fragments.append("\n")
            self._is_in_code = False


def extract_live_script_code(document: bytes) -> str:
    """Return the paragraphs of style `code`. Raise ValueError if `document` is malformed XML.

    Paragraphs of style `CodeExampleLine` also hold code, but MATLAB does not run them.
    """
    collector = _CodeCollector()
    try:
        ElementTree.XML(document, ElementTree.XMLParser(target=collector))
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(error) from None
    return "".join(collector.fragments)
