"""Bound what `loadmat` would allocate for a MAT file, by reading only the tags of its elements."""

import math
import struct
import zlib
from collections.abc import Iterator

from octave_port.execution.drivers.scripts.variables import (
    MAX_VARIABLE_ELEMENTS,
    MAX_VARIABLE_VALUES,
)

# A file may hold as much as the final variables may, as doubles.
MAX_DECOMPRESSED_BYTES = 8 * MAX_VARIABLE_ELEMENTS

# The layout of format 5, in MathWorks' "MAT-File Format".
_HEADER_BYTES, _TAG_BYTES = 128, 8
_MATRIX_TYPE, _COMPRESSED_TYPE = 14, 15
_CELL_CLASS, _STRUCT_CLASS, _SPARSE_CLASS = 1, 2, 5
_PLAIN_CLASSES = range(4, 16)
_MAX_DIMENSIONS = 32


class MatLimitError(Exception):
    """The content of a MAT file is past a limit. The message is a clause that names it."""


def check_mat_limits(content: bytes) -> None:
    """Raise `MatLimitError` if `content` is past a limit, and `ValueError` if it is malformed."""
    if 0 in content[:4]:  # format 4 has neither compression nor containers
        return
    scanner = _Scanner("<" if content[126:_HEADER_BYTES] == b"IM" else ">")
    try:
        scanner.scan_variables(memoryview(content)[_HEADER_BYTES:])
    except (struct.error, zlib.error, StopIteration, ZeroDivisionError, RecursionError) as error:
        raise ValueError("the elements of the MAT file are malformed") from error


class _Scanner:
    def __init__(self, byte_order: str) -> None:
        self._byte_order = byte_order
        self._byte_count = self._element_count = self._value_count = 0

    def scan_variables(self, data: memoryview) -> None:
        for data_type, payload in self._split_elements(data):
            self._add_counts(value_count=1)
            if data_type == _COMPRESSED_TYPE:
                _, payload = next(self._split_elements(self._decompress_element(payload)))
            self._scan_matrix(payload)

    def _decompress_element(self, payload: memoryview) -> memoryview:
        max_length = MAX_DECOMPRESSED_BYTES - self._byte_count + 1
        data = zlib.decompressobj().decompress(payload, max_length)
        self._byte_count += len(data)
        if self._byte_count > MAX_DECOMPRESSED_BYTES:
            raise MatLimitError(f"decompresses to more than {MAX_DECOMPRESSED_BYTES:,} bytes")
        return memoryview(data)

    def _add_counts(self, *, element_count: int = 0, value_count: int = 0) -> None:
        self._element_count += element_count
        self._value_count += value_count
        if self._element_count > MAX_VARIABLE_ELEMENTS:
            raise MatLimitError(f"has more than {MAX_VARIABLE_ELEMENTS:,} elements")
        if self._value_count > MAX_VARIABLE_VALUES:
            raise MatLimitError(f"has more than {MAX_VARIABLE_VALUES:,} arrays")

    def _unpack_integers(self, data: memoryview, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"{self._byte_order}{count}I", data)

    def _split_elements(self, data: memoryview) -> Iterator[tuple[int, memoryview]]:
        """Yield the type and the payload of each element in `data`."""
        while data:
            data_type, length = self._unpack_integers(data, 2)
            start = _TAG_BYTES
            if data_type >> 16:  # up to 4 bytes are stored in the tag itself
                start, (length, data_type) = 4, divmod(data_type, 2**16)
            end = start + length
            yield data_type, data[start:end]
            data = data[end if data_type == _COMPRESSED_TYPE else end + -end % _TAG_BYTES :]

    def _scan_matrix(self, data: memoryview) -> None:
        if not data:
            return
        elements = self._split_elements(data)
        flags, dimensions, _ = [next(elements)[1] for _ in range(3)]
        array_class = self._unpack_integers(flags, 1)[0] % 256
        if len(flags) != _TAG_BYTES or len(dimensions) > 4 * _MAX_DIMENSIONS:
            raise ValueError("the header of an array is malformed")
        size = math.prod(self._unpack_integers(dimensions, len(dimensions) // 4))
        if array_class in _PLAIN_CLASSES:
            if array_class == _SPARSE_CLASS:
                size = len(next(elements)[1]) // 4  # a row index for each stored entry
            self._add_counts(element_count=size)
            return
        if array_class not in (_CELL_CLASS, _STRUCT_CLASS):
            raise ValueError(f"the array class {array_class} is not read")
        field_count = 1
        if array_class == _STRUCT_CLASS:
            (name_length,) = self._unpack_integers(next(elements)[1], 1)
            field_count = len(next(elements)[1]) // name_length
        self._add_counts(value_count=max(size * field_count, size, field_count))
        for _ in range(size * field_count):
            data_type, payload = next(elements)
            if data_type != _MATRIX_TYPE:
                raise ValueError(f"a container has an element of type {data_type}")
            self._scan_matrix(payload)
