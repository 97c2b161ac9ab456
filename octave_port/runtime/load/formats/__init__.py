"""The supported file formats, each converted to blocks of text lines."""
