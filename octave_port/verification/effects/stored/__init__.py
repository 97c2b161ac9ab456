"""Compare what a run leaves behind: named values, numeric text, images and audio."""
