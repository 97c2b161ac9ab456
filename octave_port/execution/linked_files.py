"""Put the files of a function into a job under their linked names."""

from collections.abc import Mapping
from dataclasses import replace

from octave_port.syntax.analysis.dependencies import compute_fingerprint
from octave_port.syntax.functions import OctaveFunction


def rename_entry(function: OctaveFunction) -> OctaveFunction:
    """Return `function` under the name that it has in a job, which differs only in a package."""
    if not function.package:
        return function
    assert function.linkage, "only `from_path` sets a package"
    name, files = function.linkage.entry_name, dict(function.files)
    files[f"{name}.m"] = files.pop(f"{function.name}.m")
    return replace(function, name=name, files=files, package=())


def compute_class_fingerprint(function: OctaveFunction) -> str | None:
    """Return a hash of the class files of `function`, or None if it has none."""
    class_paths = function.linkage.class_paths if function.linkage else {}
    files = {path: function.files[f"{name}.m"] for name, path in class_paths.items()}
    return compute_fingerprint(files) if files else None


def move_class_files(function: OctaveFunction, job_files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return `job_files` with the class files of `function` in class directories on the path."""
    class_paths = function.linkage.class_paths if function.linkage else {}
    moved = {f"private/{name}.m": f"shadows/{path}" for name, path in class_paths.items()}
    # A stub in `private/`, such as that of the plot function `box`, would hide a constructor.
    stubs = {f"private/{p.partition('/')[0][1:]}.m" for p in class_paths.values() if p[0] == "@"}
    return {moved.get(path, path): data for path, data in job_files.items() if path not in stubs}


def _list_forwarded_functions(function: OctaveFunction) -> dict[str, str]:
    """Return the linked name of each package member and each helper of a class, by its name."""
    if not (linkage := function.linkage):
        return {}
    class_names = (name for file in linkage.class_paths for name in function.sources[file].names)
    helper_names = linkage.locations.keys() & class_names
    return {**linkage.package_members, **{name: name for name in sorted(helper_names)}}


def build_package_files(function: OctaveFunction, job_number: int) -> dict[str, bytes]:
    """Return a forwarding function for each package member and class helper, by its job path.

    They serve strings, handle arguments and methods. A function in a package or a class
    sees no `private/` directory, so it gets the handle from a file that does. The driver
    has `shadows/` on the path only while the job runs.
    """
    members = _list_forwarded_functions(function)
    files = {}
    for qualified_name, linked_name in members.items():
        *package, name = qualified_name.split(".")
        directory = "".join(f"+{part}/" for part in package)
        files[f"shadows/{directory}{name}.m"] = f"""function varargout = {name}(varargin)
            callee = find_member_{job_number}('{linked_name}');
            [varargout{{1:nargout}}] = callee(varargin{{:}});
        end
        """
    if members:
        cases = "".join(
            f"case '{name}', callee = @{name};\n" for name in sorted({*members.values()})
        )
        files[f"find_member_{job_number}.m"] = (
            f"function callee = find_member_{job_number}(name)\nswitch name\n{cases}end\nend\n"
        )
    return {path: text.encode() for path, text in files.items()}
