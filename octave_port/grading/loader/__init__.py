"""Load and call a student's Python code. These files go into the sandbox with each job.

They hold nothing of any reference, and import nothing from `octave_port`.
"""
