function [outputs, lease] = octave_port_call_generator(name, varargin)
  % OCTAVE_PORT_CALL_GENERATOR  Return the OUTPUTS of the generator NAME, from the shared streams.
  %   LEASE is as in OCTAVE_PORT_DRAW. It is empty unless a shadow can recognise the arguments.
  lease = {};
  if nargin > 1 && ischar(varargin{1}) && any(strcmp(varargin{1}, {'seed', 'state', 'twister'}))
    outputs = access_state(name, varargin{:});
    return
  end
  switch name
    case {'rand', 'randn'}
      values = zeros(varargin{:});
      if ~isempty(values)
        is_normal = numel(name) == 5;
        can_lease = nargin == 1 || (nargin <= 3 && isnumeric(varargin{end}));
        [values(:), lease] = octave_port_draw('values', 1 + is_normal, name, ...
          merge(is_normal, 'normal', 'uniform'), size(values), can_lease);
      end
    case 'randi'
      values = draw_integers(varargin{:});
    case 'rande'
      values = zeros(varargin{:});
      values(:) = -log(draw_uniform(name, 'exponential', size(values)));
    case 'randperm'
      if nargin > 1 && isnumeric(varargin{1}) && isscalar(varargin{1}) && varargin{1} > 0
        key = octave_port_draw('key', 3, name, 'permutation', double(varargin{1}));
        builtin('rand', 'state', key);
      end
      values = builtin(name, varargin{:});
    otherwise
      builtin(name, 'state', octave_port_draw('key', 4, name, 'unshared', [1, 1]));
      values = builtin(name, varargin{:});
  end
  outputs = {values};
end

function values = draw_uniform(name, distribution, shape)
  if all(shape)
    values = octave_port_draw('values', 1, name, distribution, shape, false);
  else
    values = zeros(shape);
  end
end

function values = draw_integers(bounds, varargin)
  if ~(isnumeric(bounds) && ~isempty(bounds) && all(bounds == fix(bounds)))
    error('randi: IMIN and IMAX must be integer bounds');
  end
  bounds = real(double(bounds));
  if isscalar(bounds)
    if bounds < 1
      error('randi: require IMAX >= 1');
    end
    bounds = [1, bounds];
  elseif bounds(2) < bounds(1)
    error('randi: require IMIN <= IMAX');
  end
  if any(abs([bounds(1), bounds(2), bounds(2) - bounds(1) + 1]) >= flintmax())
    error('randi: IMIN, IMAX and the integer range must be smaller than flintmax()');
  end
  class_name = 'double';
  if nargin > 1 && ischar(varargin{end})
    class_name = varargin{end};
    varargin(end) = [];
  end
  fractions = draw_uniform('randi', 'integer', size(zeros(varargin{:})));
  values = feval(class_name, bounds(1) + floor(fractions * (bounds(2) - bounds(1) + 1)));
end

function outputs = access_state(name, keyword, seed)
  % Query or set the state of the streams that the generator NAME has in Octave.
  STATE_SIZE = 625;
  streams = struct('rand', [1, 3], 'randn', 2, 'rande', [], 'randg', 4, 'randp', 4).(name);
  outputs = {};
  if nargin < 3
    padding = zeros(merge(strcmp(keyword, 'seed'), 0, STATE_SIZE - 1), 1);
    outputs = {[octave_port_draw('save', streams); padding]};
  elseif ~ischar(seed)
    octave_port_draw('seed', streams, name, seed);
  end
end
