function octave_port_driver(job_number)
  % OCTAVE_PORT_DRIVER  Call a function on each case of a job, and write the reply.
  %   With no argument, read job numbers from standard input until it closes.
  %   protocol.py describes the directories and the messages.
  crash_dumps_octave_core(false);
  if nargin == 0
    job_queue = redirect_to_null(stdin, 'r');
    while ~isempty(job_number = fread(job_queue, 1, 'uint32', 0, 'ieee-le'))
      octave_port_driver(job_number);
    end
    return
  end

  scratch = getenv('OCTAVE_PORT_SCRATCH');
  job_directory = sprintf('%s/jobs/%d', scratch, job_number);
  progress = fopen([scratch '/progress'], 'a');
  fputs(progress, '.');
  fflush(progress);

  % Nothing that the code prints may reach oct2py, which takes some text for its prompt.
  streams = [stdout, stderr];
  original_streams = [redirect_to_null(stdout, 'w'), redirect_to_null(stderr, 'w')];
  original_warnings = warning();
  warning('on', 'quiet');
  % Each cd, addpath and rmpath rescans the entire path. The parent deletes a finished job's
  % directory, so it can stay on the path until there are this many to remove at once.
  MAX_STALE_DIRECTORIES = 16;
  persistent stale_directories = {};
  if numel(stale_directories) == MAX_STALE_DIRECTORIES
    rmpath(stale_directories{:});
    stale_directories = {};
  end
  stale_directories{end + 1} = job_directory;
  % A rescan warns about a deleted directory, which would count as a warning of the user's code.
  warning('off', 'Octave:load-path:update-failed');
  warning('off', 'Octave:load-path:dir-info:update-failed');
  if ~is_same_file(pwd(), [scratch '/work'])
    cd([scratch '/work']);
  end
  addpath(job_directory);
  original_path = path();
  [~, status] = stat([job_directory '/shadows']);
  has_path_shadows = status == 0;
  [~, status] = stat([job_directory '/data_files.json']);
  stages_files = status == 0;
  unwind_protect
    if has_path_shadows
      addpath([job_directory '/shadows']);
    end
    if stages_files
      octave_port_stage('begin', job_directory);
    end
    reply = run_job(job_directory, sprintf('entry_%d', job_number), progress);
  unwind_protect_cleanup
    if stages_files
      octave_port_stage('end');
      cd([scratch '/work']);
    end
    if has_path_shadows
      rmpath([job_directory '/shadows']);
    end
    if ~strcmp(path(), original_path)
      path(original_path);
    end
    warning('on', 'all');
    warning(original_warnings);
    for index = 1:2
      fflush(streams(index));
      dup2(original_streams(index), streams(index));
      fclose(original_streams(index));
    end
  end_unwind_protect
  file = fopen([scratch '/reply'], 'w');
  fwrite(file, octave_port_encode([{job_number}, reply]), 'double', 0, 'ieee-le');
  fclose(file);
  fputs(progress, '!');
  fclose(progress);
end

function original = redirect_to_null(stream, mode)
  % Point a standard STREAM at the null device, and return a stream to its previous target.
  null_device = merge(ispc(), 'NUL', '/dev/null');
  original = fopen(null_device, mode);
  dup2(stream, original);
  sink = fopen(null_device, mode);
  dup2(sink, stream);
  fclose(sink);
end

function reply = run_job(job_directory, entry, progress)
  % Return the values of the reply that follow the job number. The name of ENTRY is unique to the
  % job, so no function that was loaded earlier can run in its stead.
  clear -global
  octave_port_sample_handles();
  try
    [callees, keeps_state] = feval(entry);
  catch failure
    reply = {failure.identifier, truncate_message(failure.message)};
    return
  end
  evaluate_code = @(code, value) evaluate_in_directory(job_directory, entry, code, value);
  try
    [inputs, requested_counts, replays, limits, probes] = ...
      read_request([job_directory '/request'], evaluate_code);
  catch failure
    reply = {'octave_port:argument', truncate_message(failure.message)};
    return
  end

  case_count = numel(inputs);
  is_replaying = ~isempty(replays);
  is_sampling = ~isempty(probes);
  has_varargout = numel(requested_counts) > 1;
  output_count = requested_counts(end);
  % With varargout, the callee has one output: the cell array of the function's outputs.
  outputs = cell(merge(has_varargout, 1, output_count), case_count);
  calls_by_case = cell(1, case_count);
  notes = cell(3, case_count);
  notes(:) = {''};
  has_failed = false(1, case_count);
  callee = callees{output_count};
  if has_varargout
    callee = @(varargin) ...
      call_with_most_outputs(callees, requested_counts, varargin, entry, keeps_state);
  end
  resets_state = keeps_state && ~has_varargout;
  for index = 1:case_count
    if resets_state
      callee = reload_callees(entry){output_count};
    end
    if is_replaying
      octave_port_replay(replays{index});
    end
    fputs(progress, '.');
    fflush(progress);
    lastwarn('');
    try
      [outputs{:, index}] = callee(inputs{index}{:});
    catch failure
      has_failed(index) = true;
      notes(1:2, index) = {failure.identifier, truncate_message(failure.message)};
      if strcmp(failure.identifier, 'Octave:undefined-function')
        missing_function_hook('', 'local');  % its hint takes up to 0.1 s, and once is enough
      end
    end
    [~, notes{3, index}] = lastwarn();
    if is_sampling
      outputs(:, index) = ...
        octave_port_sample_handles(outputs(:, index), probes.table, probes.arguments(:, index));
    end
    if is_replaying
      calls_by_case{index} = octave_port_replay({});
    end
  end
  fputs(progress, '.');
  fflush(progress);

  values = outputs(:, ~has_failed)(:)';
  output_counts = output_count * ~has_failed;
  if has_varargout
    output_counts(~has_failed) = cellfun('length', values);
    values = [{}, values{:}];
  end
  case_table = [has_failed; output_counts; cellfun('length', calls_by_case)]';
  call_table = zeros(0, 3);
  if any(case_table(:, 3))
    [call_table, call_arguments] = flatten_calls([calls_by_case{:}]);
    values = [values, call_arguments];
  end
  [values, omitted_indices] = octave_port_omit_values(values, limits);
  text = sprintf('%s\0', notes{:})(1:end - 1);
  is_mutated = false(case_count, 0);  % Octave passes arguments by value
  reply = [{case_table, is_mutated, text, call_table, omitted_indices}, values];
end

function callees = reload_callees(entry)
  % Clear global and persistent variables, and return the callees of ENTRY, indexed by nargout.
  clear -global
  clear -functions
  callees = feval(entry);
end

function outputs = call_with_most_outputs(callees, counts, inputs, entry, keeps_state)
  % Return the outputs at the first of COUNTS that raises no error, or raise the error at the last.
  for count = counts
    if keeps_state
      callees = reload_callees(entry);
    end
    octave_port_replay();  % an earlier attempt has consumed the replayed outputs
    lastwarn('');
    outputs = cell(1, count);
    try
      [outputs{:}] = callees{count}(inputs{:});
      return
    catch failure
    end
  end
  rethrow(failure);
end

function value = evaluate_in_directory(directory, prefix, code, value)
  % Run CODE, which reads and sets octave_port_value, as a function file in DIRECTORY. A handle that
  % eval creates does not find the functions in private/.
  name = [prefix '_' hash('md5', code)];
  file_name = [directory '/' name '.m'];
  [~, status] = stat(file_name);
  if status ~= 0
    file = fopen(file_name, 'w');
    fprintf(file, 'function octave_port_value = %s(octave_port_value)\n%s\nend\n', name, code);
    fclose(file);
    rehash();
  end
  value = feval(name, value);
end

function [inputs, requested_counts, replays, limits, probes] = ...
    read_request(file_name, evaluate_code)
  % Return a cell array of INPUTS for each case, and in REPLAYS the outputs of each of its calls.
  % REQUESTED_COUNTS has the values of nargout to try, in descending order. PROBES is empty, or
  % has the table of probes and a column of their arguments for each case.
  file = fopen(file_name, 'r');
  words = fread(file, Inf, 'double', 0, 'ieee-le');
  fclose(file);
  values = octave_port_decode(words, evaluate_code);
  [options, argument_counts, replay_counts, output_counts, probe_table] = values{1:5};
  requested_counts = options(2):-1:options(1);
  limits = options(3:5);
  inputs_end = 5 + sum(argument_counts);
  inputs = split_row(values(6:inputs_end), argument_counts);
  replays_end = inputs_end + sum(output_counts);
  probes = [];
  if ~isempty(probe_table)
    probes.table = probe_table;
    probes.arguments = reshape(values(replays_end + 1:end), [], numel(inputs));
  end
  replays = {};
  if ~isempty(replay_counts)
    outputs_by_call = split_row(values(inputs_end + 1:replays_end), output_counts);
    replays = split_row(outputs_by_call, replay_counts);
  end
end

function parts = split_row(values, lengths)
  % Return the row cell array VALUES as consecutive parts with these LENGTHS.
  ends = cumsum(lengths);
  parts = cellslices(values, ends - lengths + 1, ends, 2);
end

function [call_table, values] = flatten_calls(calls)
  % Return a row of the reply's table for each of CALLS, and the arguments of them all.
  lengths = cellfun('length', calls);
  starts = cumsum(lengths) - lengths + 1;
  values = [calls{:}];
  call_table = [[values{starts}]; [values{starts + 1}]; lengths - 2]';
  values([starts, starts + 1]) = [];
end

function message = truncate_message(message)
  % Return the start of MESSAGE, without the NUL characters that separate the notes of a reply.
  MAX_MESSAGE_CHARACTERS = 500;
  message = message(1:min(end, MAX_MESSAGE_CHARACTERS));
  message(message == 0) = ' ';
end
