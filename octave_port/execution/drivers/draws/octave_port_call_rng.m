function outputs = octave_port_call_rng(output_count, varargin)
  % OCTAVE_PORT_CALL_RNG  Return the OUTPUTS of `rng`, and apply its seed to every shared stream.
  %   The name of a generator is accepted and ignored.
  STREAMS = 1:4;
  outputs = {};
  if output_count || isempty(varargin)
    outputs = {struct('Type', 'twister', 'Seed', 0, 'State', octave_port_draw('save', STREAMS))};
  end
  if isempty(varargin) || strcmpi(varargin{1}, 'shuffle')
    return
  end
  seed = varargin{1};
  if ischar(seed)
    seed = 0;
  elseif isstruct(seed)
    seed = seed.State;
  elseif ~(isnumeric(seed) && isscalar(seed) && seed >= 0)
    error('rng: SEED must be a nonnegative number, a keyword or the result of rng');
  end
  octave_port_draw('seed', STREAMS, 'rng', seed);
end
