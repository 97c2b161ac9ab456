"""The Octave file through which the driver calls the function of one job."""

from octave_port.syntax.functions import OctaveFunction


def build_entry_file(
    function: OctaveFunction,
    job_number: int,
    output_counts: range,
    surrounding_code: tuple[str, str] = ("", ""),
    is_void: bool = False,
) -> dict[str, bytes]:
    """Return the name and content of the file that calls `function` with any of `output_counts`.

    `surrounding_code` has the Octave code that precedes each call, and the code that follows it.
    With `is_void`, the call requests no output, and 0 is returned in place of one.
    """
    prologue, epilogue = surrounding_code
    callees = " ".join(f"callees__{{{count}}} = @call_{count}__;" for count in output_counts)
    entry = f"""function [callees__, keeps_state__] = entry_{job_number}()
        builtin('nargin', @{function.qualified_name});  % makes a parse error a load error
        {callees}
        keeps_state__ = {int(function.has_persistent_state)};
    end
    """
    for count in output_counts:
        # The outputs are named, because assigning an unset one to a cell crashes Octave 10.
        outputs = ", ".join(f"out{index}__" for index in range(count))
        assignment = "out0__ = 0;" if is_void else f"[{outputs}] ="
        entry += f"""function [{outputs}] = call_{count}__(varargin)
        {prologue}
        {assignment} {function.qualified_name}(varargin{{:}});
        {epilogue}
    end
    """
    return {f"entry_{job_number}.m": entry.encode()}
