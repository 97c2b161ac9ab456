"""Everything that is specific to one course: input specs, known bugs and the assignment."""
