"""The entry point of `python -m octave_port`."""

from octave_port.cli.main import main

raise SystemExit(main())
