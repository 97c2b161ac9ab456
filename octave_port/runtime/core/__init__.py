"""The values of mirrors and translated code, and the validation of their arguments."""
