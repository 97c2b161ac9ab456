"""Write the Python text of functions and modules."""
