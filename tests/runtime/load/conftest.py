import pytest

from octave_port.runtime.load import read_table


@pytest.fixture
def read_content(tmp_path):
    """Return a function that saves text or bytes as a file, and returns its table."""

    def save_and_read(content, encoding="utf-8"):
        path = tmp_path / "data.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_table(path)

    return save_and_read
