function call_arguments = octave_port_isolate(access, call_arguments, indices)
  % OCTAVE_PORT_ISOLATE  Make the file names at INDICES of CALL_ARGUMENTS refer to the job's copy.
  %   ACCESS says what the call does with each: 'read' (its shadow stages the file), 'write',
  %   'save', 'append', 'create' (a directory), 'copy', 'move' or 'remove'. The last three include
  %   the contents of a directory. The global octave_port_changes gets a field for each original
  %   that is written or removed, with the site of the call and whether it is `save`.
  global octave_port_run
  if isempty(octave_port_run) || isempty(octave_port_stage('get_context'))
    return
  end
  for index = indices(indices <= numel(call_arguments))
    names = call_arguments{index};
    if iscellstr(names)
      call_arguments{index} = ...
        cellfun(@(name) isolate_name(access, name), names, 'UniformOutput', 0);
    elseif ischar(names)
      call_arguments{index} = isolate_name(access, names);
    end
  end
end

function name = isolate_name(access, name)
  global octave_port_run
  if rows(name) ~= 1 || isempty(name)
    return
  end
  context = octave_port_run.context;
  copy = make_absolute_filename(tilde_expand(name));
  if ~is_below(copy, context.root)
    if is_exempt(copy, access, octave_port_run)
      return
    end
    name = copy = [context.root copy(numel(context.drive) + 1:end)];
  end
  switch access
    case {'write', 'save', 'append'}
      if strcmp(access, 'append')
        octave_port_stage('bytes', copy);
      end
      octave_port_stage('write', copy);
      if is_directory(get_original(context, copy)) || is_directory(copy)
        octave_port_stage('existence', copy);
      else
        record_change(context, copy, strcmp(access, 'save'));
      end
    case 'create'
      octave_port_stage('write', copy);
      octave_port_run.has_changed_directories = true;
    case {'copy', 'move', 'remove'}
      % The shadow of glob stages each match.
      has_wildcard = any(any(name == '*?['(:)));
      for match = [{copy}; merge(has_wildcard, @glob, @(name) {})(name)]'
        copy = make_absolute_filename(match{1});
        stage_tree(merge(strcmp(access, 'remove'), 'existence', 'bytes'), copy);
        if ~strcmp(access, 'copy')
          octave_port_run.has_changed_directories |= is_directory(copy);
          record_change(context, copy, false);
        end
      end
  end
end

function result = is_exempt(name, access, run)
  % Return whether a call may use the absolute NAME itself, and not a copy.
  result = is_below(name, run.temporary_directory) || ~isempty(regexp(name, ...
    '^/dev/(null|zero|u?random|std(in|out|err))$', 'once'));
  if ~result && strcmp(access, 'read')
    prefixes = {'/proc/', '/sys/', [OCTAVE_HOME() '/share/octave'], [OCTAVE_HOME() '/lib'], ...
                run.context.job_directory};
    result = any(startsWith(name, prefixes)) || any(strcmp({dbstack().name}, 'pkg'));
  end
end

function stage_tree(access, copy)
  octave_port_stage(access, copy);
  if is_directory(copy)
    octave_port_stage('readdir', copy);
    for entry = builtin('readdir', copy)'
      if ~any(strcmp(entry{1}, {'.', '..'}))
        stage_tree(access, [copy '/' entry{1}]);
      end
    end
  end
end

function record_change(context, copy, is_saved)
  global octave_port_changes octave_port_site
  octave_port_changes.(get_original(context, copy)) = ...
    struct('site', octave_port_site, 'is_saved', is_saved);
end

function original = get_original(context, copy)
  original = [context.drive copy(numel(context.root) + 1:end)];
end

function result = is_below(name, directory)
  result = strncmp([name '/'], [directory '/'], numel(directory) + 1);
end

function result = is_directory(name)
  [info, status] = builtin('stat', name);
  result = status == 0 && S_ISDIR(info.mode);
end
