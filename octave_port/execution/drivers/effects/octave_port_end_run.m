function record = octave_port_end_run(failure, draws)
  % OCTAVE_PORT_END_RUN  Return the effects since octave_port_begin_run, and restore the session.
  %   FAILURE is the error that ended the case, or []. record.py reads RECORD.
  global octave_port_run octave_port_output octave_port_site octave_port_segment_ends ...
    octave_port_segment_sites octave_port_printing_site octave_port_events octave_port_changes
  [warning_message, warning_identifier] = lastwarn();
  [run, octave_port_run] = deal(octave_port_run, []);
  octave_port_stage('set_context', []);
  fflush(stdout);
  record.failure = describe_failure(failure, run.halt, octave_port_site);
  byte_count = ftell(octave_port_output);
  if ~isempty(run.halt)
    byte_count = run.halt.offset;
  elseif byte_count > run.limits.printed_bytes
    record.failure = describe_limit('printed_bytes', octave_port_site);
  end
  byte_count = min(byte_count, run.limits.printed_bytes);
  record.output = octave_port_read_bytes(run.output_name, byte_count);
  record.segments = [octave_port_segment_ends, byte_count
                     octave_port_segment_sites, octave_port_printing_site];
  record.events = octave_port_events;
  record.draws = draws;
  record.has_read_clock = run.has_read_clock;
  record.job_directory = run.context.job_directory;
  record.root = run.context.root;

  record.variables = octave_port_limit_variables(octave_port_take_variables(), run.limits);
  for file = builtin('fopen', 'all')(:)'
    if ~any(file == run.own_files)
      fclose(file);
    end
  end
  [record.files, exceeded_limit] = octave_port_collect_files(run, octave_port_changes);
  if exceeded_limit
    record.failure = describe_limit(exceeded_limit, 0);
  end

  for index = numel(run.cleanups):-1:1
    builtin(run.cleanups{index}{:});
  end
  reset_files(run, ~isempty(record.files) || ~isempty(octave_port_changes));
  octave_port_changes = octave_port_events = [];
  fclose(octave_port_output);
  if run.progress >= 0
    fclose(run.progress);
  end
  lastwarn(warning_message, warning_identifier);
  % The caller of a perturbed copy looks for this error in the outcome itself.
  if strcmp(record.failure.identifier, 'octave_port:iteration-limit')
    rethrow(failure);
  end
end

function description = describe_failure(failure, halt, site)
  MAX_MESSAGE_CHARACTERS = 2000;
  description = struct('has_failed', false, 'identifier', '', 'message', '', 'site', site, ...
                       'files', {{}}, 'lines', []);
  if ~isempty(halt)
    [failure, description.site] = deal(halt, halt.site);
  elseif isempty(failure)
    return
  else
    description.files = {failure.stack.file};
    description.lines = [failure.stack.line];
  end
  description.has_failed = true;
  description.identifier = failure.identifier;
  description.message = failure.message(1:min(end, MAX_MESSAGE_CHARACTERS));
end

function description = describe_limit(name, site)
  halt = struct('identifier', 'octave_port:limit', 'message', name, 'site', site);
  description = describe_failure([], halt, site);
end

function reset_files(run, has_changed_files)
  % Restore the session, and leave the job's copy of the user's files as the next case expects it.
  context = run.context;
  needs_restart = run.has_changed_directories || run.shell_site ...
                  || ~strcmp(pwd(), run.session.directory) ...
                  || ~strcmp(builtin('path'), run.session.path);
  confirm_recursive_rmdir(false);
  if numel(builtin('readdir', run.temporary_directory)) > 2
    [~] = builtin('rmdir', run.temporary_directory, 's');
  end
  if needs_restart
    builtin('cd', context.job_directory);
    [~] = builtin('rmdir', context.root, 's');
    octave_port_stage('begin', context.job_directory);
    context = octave_port_stage('get_context');
    octave_port_stage('set_context', []);
  elseif has_changed_files
    for name = octave_port_list_files(context.root)
      builtin('unlink', name{1});
    end
    octave_port_stage('forget');
  end
  octave_port_restore_session(run.session);
  octave_port_stage('set_context', context);
end
