"""Saved counterexamples whose arguments came from expressions."""

from octave_port import verify


def test_note_names_the_file_if_only_a_saved_case_differs(function, write, tmp_path):
    reference, store_path = function("y = x;"), tmp_path / "f.failed"

    def verify_with_offset(offset):
        write("offset.txt", str(offset))
        inputs = "x = a + load('offset.txt') given a in 1..2"
        return verify(reference, abs, inputs, cases=60, counterexamples=store_path)

    def has_note(verdict):
        return any(str(store_path) in note for note in verdict.notes)

    first = verify_with_offset(-5)
    assert (first.verdict, has_note(first)) == ("differs", False)
    second = verify_with_offset(5)
    assert (second.verdict, second.differing, has_note(second)) == ("differs", 1, True)
