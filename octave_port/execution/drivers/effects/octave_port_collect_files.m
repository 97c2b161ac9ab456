function [files, exceeded_limit] = octave_port_collect_files(run, changes)
  % OCTAVE_PORT_COLLECT_FILES  Return a row for each file that the RUN created or changed.
  %   It has the original's absolute name, the site that wrote it, the content or [] past the limit,
  %   and the variables if `save` wrote it, or []. CHANGES is described in octave_port_isolate.
  %   EXCEEDED_LIMIT is the name of a field of RUN.limits, or ''.
  files = cell(0, 4);
  exceeded_limit = '';
  remaining_bytes = run.limits.file_bytes;
  for name = octave_port_list_files(run.context.root)
    copy = name{1};
    original = [run.context.drive copy(numel(run.context.root) + 1:end)];
    byte_count = builtin('stat', copy).size;
    change = struct('site', run.shell_site, 'is_saved', false);
    if isfield(changes, original)
      change = changes.(original);
    elseif is_unchanged(copy, original, byte_count, run.shell_site)
      continue
    end
    if rows(files) == run.limits.file_count
      exceeded_limit = 'file_count';
      return
    end
    content = variables = [];
    if byte_count <= remaining_bytes
      remaining_bytes -= byte_count;
      content = octave_port_read_bytes(copy, byte_count);
      if change.is_saved || strcmp(copy(end - 3:end), '.mat')
        variables = load_variables(copy, run.limits);
      end
    end
    files(end + 1, :) = {original, change.site, content, variables};
  end
end

function is_same = is_unchanged(copy, original, byte_count, has_run_shell)
  % Only a shell command can change a staged file without a shadow's knowledge.
  [info, status] = builtin('stat', original);
  is_same = status == 0 && info.size == byte_count;
  if is_same && has_run_shell
    is_same = strcmp(octave_port_read_bytes(copy, Inf), octave_port_read_bytes(original, Inf));
  end
end

function variables = load_variables(name, limits)
  % Return the rows of octave_port_limit_variables, or [] if the file NAME has no named variables.
  variables = [];
  try
    content = builtin('load', name);
  catch
    return
  end
  if isstruct(content)
    variables = octave_port_limit_variables(content, limits);
  end
end
