"""One module for each file in `reference_m/`, under the same name and with the same statements."""
