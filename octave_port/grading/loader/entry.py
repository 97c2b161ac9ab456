"""The module that the driver loads for each job, whose `plan.json` says what to call."""

from pathlib import Path

from .student_loader import load_student_function

call_student_function = load_student_function(Path(__file__).parents[1] / "plan.json")
