"""Size limits of a data file, which bound the reader's time and memory."""

MAX_FILE_BYTES = 2 * 2**30
MAX_VALUES = 100_000_000  # 800 MB of doubles
MAX_COLUMNS = 5_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_TITLE_LINES = 100
MAX_WORKBOOK_BYTES = 500 * 2**20  # uncompressed
MAX_WORKBOOK_CELLS = 10_000_000
