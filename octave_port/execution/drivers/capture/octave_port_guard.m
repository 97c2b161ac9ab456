function reason = octave_port_guard(action, varargin)
  % OCTAVE_PORT_GUARD  Log a script's first attempt to act outside its copy, and end its run.
  %   'begin' takes the number of directories above the current one in which it may write, and
  %   whether to detect a call of builtin. 'end' takes the names of the user's functions, and
  %   returns the REASON for rejecting the script, or ''.
  %   The shadows in execution/capture/guards.py use the other actions.
  mlock();
  persistent directories = {} first_reason = '' is_profiled = false
  rejection = '';
  switch action
    case 'begin'
      [depth, is_profiled] = varargin{:};
      first_reason = '';
      context = octave_port_stage('get_context');
      directories = {make_absolute_filename([pwd() repmat('/..', 1, depth)]), ...
                     [context.job_directory '/tmp'], '/dev/null'};
      __profiler_reset__();
      __profiler_enable__(is_profiled);
    case 'end'
      __profiler_enable__(false);
      reason = first_reason;
      if isempty(reason) && is_profiled && has_called_builtin(varargin)
        reason = 'it calls `builtin`, and so may bypass the guards';
      end
    case 'reject'
      rejection = varargin{1};
    case 'source'
      [~, name] = fileparts(varargin{1});
      if strncmpi(name, varargin{2}, numel(varargin{2}))
        rejection = sprintf('it runs %s.m, which may upload your work', name);
      end
    case 'write'
      % The drivers have no context while they use files themselves.
      context = octave_port_stage('get_context');
      for name = varargin{1}(cellfun('isclass', varargin{1}, 'char'))(:)'
        if ~isempty(context) && is_outside(name{1}, directories)
          rejection = sprintf('it changes %s, which is outside its copy', ...
                              strrep(name{1}, context.root, ''));
          break
        end
      end
  end
  if ~isempty(rejection)
    if isempty(first_reason)
      first_reason = rejection;
    end
    octave_port_halt('octave_port:guard', rejection);
  end
end

function result = is_outside(name, directories)
  % The copy has no symbolic link, so a path can be resolved as text.
  absolute_name = [make_absolute_filename(tilde_expand(name)) '/'];
  result = ~any(startsWith(absolute_name, strcat(directories, '/')));
end

function result = has_called_builtin(function_names)
  % Return whether the profile has a call of builtin by FUNCTION_NAMES, or by text that they evaluate.
  EVALUATORS = {'arrayfun', 'bsxfun', 'cellfun', 'eval', 'evalc', 'evalin', 'feval', 'nthargout'};
  [table, tree] = __profiler_data__();
  names = regexprep({table.FunctionName}, '>.*', '');
  is_user_function = ismember(names, function_names);
  is_evaluator = ismember(names, EVALUATORS) | startsWith(names, {'anonymous@', '@<anonymous'});
  is_builtin = strcmp(names, 'builtin');
  pending = {tree; false};
  result = false;
  while ~isempty(pending) && ~result
    [calls, is_from_user] = pending{:, end};
    pending(:, end) = [];
    for call = calls(:)'
      result |= is_from_user && is_builtin(call.Index);
      if ~isempty(call.Children)
        is_user = is_user_function(call.Index) || (is_from_user && is_evaluator(call.Index));
        pending(:, end + 1) = {call.Children; is_user};
      end
    end
  end
end
