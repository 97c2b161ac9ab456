"""Every `.m` file of the installed Octave survives a round trip through the tree."""

from pathlib import Path

from octave_port.syntax.parser import parse
from octave_port.syntax.printing.statements import format_source
from octave_port.syntax.source import decode_source, encode_source
from octave_port.syntax.traversal import flatten_tree

# Octave 7 and Octave 10 each install more than this.
MIN_LIBRARY_FILE_COUNT = 900
LIST_REJECTED_FILES = r"""
warning('off', 'all');
for path = strsplit(fileread('{listing}'), "\n")
  try
    __parse_file__(path{{1}});
  catch
    disp(path{{1}});
  end
end
"""


def test_library_files_reparse_to_equal_trees_and_octave_accepts_them(octave, tmp_path):
    library = Path(
        octave.run_command("--eval", "disp(__octave_config_info__('fcnfiledir'))").strip()
    )
    printed_paths = []
    for path in sorted(library.rglob("*.m")):
        tree = parse(decode_source(path.read_bytes()))
        printed_text = format_source(tree)
        assert flatten_tree(parse(printed_text)) == flatten_tree(tree), path
        printed_path = tmp_path / path.relative_to(library)
        printed_path.parent.mkdir(parents=True, exist_ok=True)
        printed_path.write_bytes(encode_source(printed_text))
        printed_paths.append(printed_path)
    assert len(printed_paths) > MIN_LIBRARY_FILE_COUNT

    # The invalid file proves that Octave checks the syntax, and that it reaches the last file.
    invalid_path = tmp_path / "invalid.m"
    invalid_path.write_text("x = (1;\n")
    listing = tmp_path / "listing.txt"
    listing.write_text("\n".join(map(str, [*printed_paths, invalid_path])))
    rejected_paths = octave.run_command("--eval", LIST_REJECTED_FILES.format(listing=listing))
    assert rejected_paths.splitlines() == [str(invalid_path)]
