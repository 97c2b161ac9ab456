function outputs = octave_port_call_figure(name, variant, output_count, args)
  % OCTAVE_PORT_CALL_FIGURE  Log the call NAME(ARGS{:}) of a graphics function; return its outputs.
  %   The event is NAME, the handles that the call returns, and ARGS; octave_model.py interprets it.
  %   A figure's handle is its number. Any other is a fraction that depends on VARIANT.
  %   With no arguments, forget the figures of the previous case.
  % Below the limits of octave_port_log_event, which end the run.
  MAX_CALLS = 100000;
  MAX_BYTES = 2^27;
  mlock();
  persistent state = [];
  if ~nargin || isempty(state)
    state = struct('handle_count', 0, 'figures', [], 'axes', [], 'is_held', false, ...
                   'call_count', 0, 'byte_count', 0, 'is_full', false, 'has_invented', false);
    octave_port_figure_property('reset');
    if ~nargin
      return
    end
  end

  if ~isempty(args) && isobject(args{1}) && ~isa(args{1}, 'inline')
    % The shadow precedes a method of the same name.
    [outputs{1:output_count}] = feval(name, args{:});
    return
  end

  handles = [];
  handle_count = double(output_count > 0);
  outputs = {};
  is_invented = false;
  switch name
    case {'plot', 'semilogx', 'semilogy', 'loglog', 'plot3', 'line', 'polar', 'polarplot', ...
          'stem', 'stairs', 'bar', 'barh', 'area', 'errorbar'}
      if output_count
        handle_count = count_series(name, args);
      end
    case 'set'
      octave_port_figure_property('set', args{:});
    case 'get'
      [outputs{1}, is_invented] = octave_port_figure_property('get', variant, args{:});
      if ~is_invented
        return
      end
      handle_count = 0;
    case {'axis', 'xlim', 'ylim', 'zlim', 'caxis', 'clim', 'xticks', 'yticks', 'zticks', ...
          'view', 'daspect', 'pbaspect', 'colormap', 'ginput'}
      if output_count || (isempty(args) && ~strcmp(name, 'ginput'))
        outputs(1:max(output_count, 1)) = {octave_port_invent_property(name, variant)};
        is_invented = true;
        if strcmp(name, 'view') && output_count == 2
          outputs = num2cell(outputs{1});
        end
      end
      handle_count = 0;
    case {'figure', 'gcf'}
      handles = select_figure(name, args, state.figures);
      if isempty(state.figures) || handles ~= state.figures(end)
        state.axes = [];
        state.is_held = false;
      end
      state.figures = [state.figures(state.figures ~= handles), handles];
      handle_count = 0;
    case 'gca'
      handles = state.axes;
      handle_count = double(isempty(handles));
    case {'subplot', 'axes', 'nexttile', 'polaraxes'}
      state.is_held = false;
      handle_count = 1;
    case {'close', 'delete', 'clf', 'tiledlayout'}
      state.axes = [];
      if any(strcmp(name, {'close', 'delete'}))
        state.figures = close_figures(args, state.figures);
      end
    case 'hold'
      modes = args(cellfun('isclass', args, 'char'));
      state.is_held = merge(isempty(modes), ~state.is_held, ~any(strcmpi(modes, 'off')));
    case 'ishold'
      outputs = {state.is_held};
      return
    case 'getframe'
      if output_count
        outputs = {struct('cdata', uint8(255 * variant * ones(2, 2, 3)), 'colormap', [])};
        octave_port_log_event('figure', 'invented');
      end
    case 'plotyy'
      handle_count = 4;
      state.axes = [];
    case {'contour', 'contourf', 'contour3'}
      if output_count
        outputs = {compute_contour_matrix(args)};
      end
  end

  if handle_count
    handles = -(1e6 * (1 + variant) + state.handle_count + (1:handle_count)' + 0.40625);
    state.handle_count += handle_count;
    octave_port_figure_property('create', handles, name, args);
  end
  switch name
    case {'gca', 'subplot', 'axes', 'nexttile', 'polaraxes'}
      state.axes = handles;
    case 'plotyy'
      outputs = {handles(1:2)', handles(3), handles(4)};
  end
  if isempty(state.figures) ...
      && ~any(strcmp(name, {'close', 'delete', 'pause', 'drawnow', 'set', 'get'}))
    state.figures = 1;
  end
  outputs(end + 1:output_count) = {handles};
  if ~output_count && ~is_invented
    outputs = {};
  end

  state.call_count += 1;
  state.byte_count += sizeof(args);
  if is_invented
    if ~state.has_invented
      state.has_invented = true;
      octave_port_log_event('figure', 'invented');
    end
  elseif state.call_count <= MAX_CALLS && state.byte_count <= MAX_BYTES
    octave_port_log_event('figure', name, handles, args{:});
  elseif ~state.is_full
    state.is_full = true;
    octave_port_log_event('figure', 'overflow');
  end
end

function number = select_figure(name, args, figures)
  % Return the figure that the call makes current. The last of FIGURES is current before it.
  if strcmp(name, 'gcf')
    number = [1, figures](end);
  elseif ~isempty(args) && isnumeric(args{1}) && isscalar(args{1})
    number = double(args{1});
  else
    number = find(~ismember(1:numel(figures) + 1, figures), 1);
  end
end

function figures = close_figures(args, figures)
  if isempty(args)
    figures = figures(1:end - 1);
  elseif isnumeric(args{1})
    figures = figures(~ismember(figures, args{1}));
  elseif any(strcmpi(args, 'all'))
    figures = [];
  end
end

function count = count_series(name, args)
  % Return the number of series that the call draws. interpreter/series.py pairs the arguments alike.
  is_data = cellfun('isnumeric', args) | cellfun('islogical', args);
  is_name = cellfun('isclass', args, 'char') & cellfun('numel', args) > 4;
  is_name(is_name) = ~cellfun('isempty', regexp(args(is_name), '^[A-Za-z]+$', 'once'));
  is_data(2:end) &= ~is_name(1:end - 1);
  if numel(args) > 1 && is_data(1) && isscalar(args{1}) && args{1} < -1e6 && mod(args{1}, 1)
    is_data(1) = false;
  end
  group_size = 2 + any(strcmp(name, {'plot3', 'line'}));
  has_groups = ~any(strcmp(name, {'line', 'stem', 'stairs', 'bar', 'barh', 'area', 'errorbar'}));
  count = 0;
  while any(is_data) && (has_groups || ~count)
    first = find(is_data, 1);
    indices = first:min(first + group_size, first + find([~is_data(first:end), true], 1) - 1) - 1;
    is_data(indices) = false;
    group = args(indices);
    is_vector = cellfun(@isvector, group);
    if all(is_vector)
      count += 1;
    elseif any(is_vector) && ~isscalar(group{find(is_vector, 1)})
      count += numel(group{find(~is_vector, 1)}) / max(numel(group{find(is_vector, 1)}), 1);
    else
      count += columns(group{find(~is_vector, 1)});
    end
  end
  count = max(floor(count), 1);
end

function matrix = compute_contour_matrix(args)
  % Return the first output of contour(ARGS{:}), for which contourc needs no figure.
  args = args(1:find([~cellfun('isnumeric', args), true], 1) - 1);
  if isscalar(args{1})
    args(1) = [];
  end
  matrix = contourc(args{:});
end
