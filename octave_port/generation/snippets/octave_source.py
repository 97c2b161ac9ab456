"""Write the Octave function that evaluates the expressions of an inputs line or of calls."""

from collections.abc import Sequence
from typing import NamedTuple

from octave_port.generation.snippets.parsing import Snippet
from octave_port.syntax.source import encode_source

PROGRAM_NAME = "octave_port_expressions"
# A call evaluates the definitions `numbers`, counted from 1. A call with no `numbers` instead looks
# up the names in its last argument.
_PROGRAM_TEMPLATE = """function [results, failed_number, message] = $NAME(seed, numbers, varargin)
  persistent constants = cell(1, $COUNT);
  persistent functions = {$FUNCTIONS};
  persistent inputs = {$INPUTS};
  persistent targets = [$TARGETS];
  persistent is_constant = [$CONSTANTS];
  results = {};
  failed_number = 0;
  message = '';
  if isempty(numbers)
    results = {cellfun(@is_defined__, varargin{end})};
    return
  end
  generators = {'rand', 'randn', 'rande', 'randg', 'randp'};
  states = cell(size(generators));
  for index = 1:numel(generators)
    states{index} = builtin(generators{index}, 'state');
    builtin(generators{index}, 'state', [seed(:); index]);
  end
  variables = varargin;
  try
    % A negative number is of an expression that only others need.
    for signed_number = numbers(:)'
      number = abs(signed_number);
      value = constants{number};
      if isempty(value)
        value = functions{number}(variables{inputs{number}});
      end
      if numel(value) ~= 1
        error('it has %d values instead of 1', numel(value));
      end
      if is_constant(number)
        constants{number} = value;
      end
      variables(targets(number)) = value;
      if signed_number > 0
        results(end + 1) = value;
      end
    end
  catch failure
    failed_number = number;
    message = failure.message;
  end
  for index = 1:numel(generators)
    builtin(generators{index}, 'state', states{index});
  end
end

function result__ = is_defined__(name__)
  result__ = builtin('exist', name__) > 1 || ~isempty(meta.package.fromName(name__));
end

function values = collect__(varargin)
  values = varargin;
end
"""


class Definition(NamedTuple):
    """A snippet, and by name the index of each variable that it reads."""

    snippet: Snippet
    # The generated variables of an evaluation have the first indices.
    variable_indices: dict[str, int]
    # The index of the variable that receives its value.
    target_index: int = 0
    # Whether a batch evaluates it only once.
    is_constant: bool = False


def build_source(definitions: Sequence[Definition]) -> bytes:
    """Return the program. Each expression has a function, so it sees only its own variables."""
    names = [f"expression_{index}__" for index in range(len(definitions))]
    inputs = [[index + 1 for index in item.variable_indices.values()] for item in definitions]
    source = (
        _PROGRAM_TEMPLATE.replace("$NAME", PROGRAM_NAME)
        .replace("$COUNT", str(len(definitions)))
        .replace("$FUNCTIONS", ", ".join(f"@{name}" for name in names))
        .replace("$INPUTS", ", ".join(map(str, inputs)))
        .replace("$TARGETS", ", ".join(str(item.target_index + 1) for item in definitions))
        .replace("$CONSTANTS", ", ".join(str(int(item.is_constant)) for item in definitions))
    )
    functions = (
        f"function values__ = {name}({', '.join(variable_indices)})\n"
        f"  values__ = collect__({snippet.text});\nend\n"
        for name, (snippet, variable_indices, *_) in zip(names, definitions, strict=True)
    )
    return encode_source("\n".join([source, *functions]))
