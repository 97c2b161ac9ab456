"""The sentence that a report shows for each clause of `--compare`."""

from octave_port.spec.compare_model import Clause


def describe_clause(clause: Clause) -> str:
    """Return one sentence that states what `clause` allows or requires."""
    *leading_names, last_name = (
        str(target.path) + "'" * target.is_transposed for target in clause.targets
    )
    subject = f"{', '.join(leading_names)} and {last_name}" if leading_names else last_name
    verb = "are" if leading_names else "is"
    jointly = "jointly " if leading_names else ""
    order = f"{clause.axis} order" if clause.axis else "order"
    scale = "(absolute)" if clause.is_absolute else "times the reference's largest magnitude"
    predicates = {
        "sign": f"compared {jointly}up to the sign or phase of each column",
        "order": f"compared {jointly}up to {order}",
        "span": "compared by column space",
        "from 0": "counted from 0 in the port",
        "within": f"compared within {clause.tolerance:g} {scale}",
        "class": "compared by class as well as by value",
        "ignored": "not compared",
    }
    return f"{subject} {verb} {predicates[clause.form]}."
