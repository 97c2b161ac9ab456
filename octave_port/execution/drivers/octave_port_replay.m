function values = octave_port_replay(varargin)
  % OCTAVE_PORT_REPLAY  The Octave side of Shadow.replay: log calls, and replay their outputs.
  %   OUTPUTS = octave_port_replay(FUNCTION_INDEX, NARGOUT, ARGUMENT, ...) logs one call and returns
  %   the cell array of its outputs: the next in OUTPUTS_BY_CALL, or zeros if none is left.
  %   CALLS = octave_port_replay(OUTPUTS_BY_CALL) returns the log, which has the inputs of each call
  %   of the first form, and starts a new one.
  %   octave_port_replay() discards the log, so that the same outputs are replayed from the first.
  persistent outputs_by_call = {};
  persistent calls = {};
  if nargin == 0
    calls = {};
    return
  elseif nargin == 1
    mlock();  % the code under test may run `clear all`
    values = calls;
    outputs_by_call = varargin{1};
    calls = {};
    return
  end
  call_index = numel(calls) + 1;
  calls{call_index} = varargin;
  if call_index <= numel(outputs_by_call)
    values = outputs_by_call{call_index};
  else
    values = num2cell(zeros(1, max(varargin{2}, 1)));
  end
end
