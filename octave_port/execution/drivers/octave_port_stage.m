function varargout = octave_port_stage(action, varargin)
  % OCTAVE_PORT_STAGE  Copy the user's files into a job's directory as a reference asks for them.
  %   The reference runs in ROOT/PATH, where PATH is the absolute path of its own directory. Every
  %   relative name therefore resolves as in an ordinary session, and no write reaches an original.
  %   The shadows in interception/files.py call this before each file system built-in.
  %   'get_context' returns the job's settings, or [] while nothing is staged. 'set_context'
  %   replaces them, and 'forget' makes every name be staged again at its next use.
  mlock();
  persistent context = [];
  persistent staged = struct();
  varargout = {varargin}(1:nargout);
  if strcmp(action, 'begin')
    staged = struct();
    context = create_context(varargin{1});
  elseif strcmp(action, 'end')
    context = [];
  elseif strcmp(action, 'get_context')
    varargout = {context};
  elseif strcmp(action, 'set_context')
    context = varargin{1};
  elseif strcmp(action, 'forget')
    staged = struct();
  elseif isempty(context)
    return
  elseif any(strcmp(action, {'to_original', 'add_to_path', 'generate_path'}))
    % Octave runs from their originals the functions that were not found statically.
    for index = 1:numel(varargin)
      if ischar(varargin{index}) && ~isempty(varargin{index}) && varargin{index}(1) ~= '-'
        [varargout{1}{index}, context] = map_directories(context, varargin{index}, action);
      end
    end
  elseif strcmp(action, 'to_staged')
    [active_context, context] = deal(context, []);
    unwind_protect
      varargout = {{map_source_file(active_context, varargin{1})}};
    unwind_protect_cleanup
      context = active_context;
    end_unwind_protect
  else
    is_cell = cellfun('isclass', varargin, 'cell');
    varargin(is_cell) = cellfun(@(names) names(:)', varargin(is_cell), 'UniformOutput', false);
    names = [{}, varargin(~is_cell), varargin{is_cell}];
    for name = names(cellfun('isclass', names, 'char') & cellfun('size', names, 1) == 1)
      key = [action pwd() char(1) name{1} char(1) sprintf('%d', numel(context.added_directories))];
      if ~isfield(staged, key)
        staged.(key) = true;
        % What the reference wrote is not an input, so a later read of it is not logged.
        if strcmp(action, 'write')
          for access = {'bytes', 'lines', 'existence'}
            staged.([access{1} key(numel(action) + 1:end)]) = true;
          end
        end
        % With no context, the library functions that do the copying are not intercepted.
        [active_context, context] = deal(context, []);
        unwind_protect
          stage_name(active_context, action, name{1});
        unwind_protect_cleanup
          context = active_context;
        end_unwind_protect
      end
    end
  end
end

function context = create_context(job_directory)
  context = jsondecode(fileread([job_directory '/data_files.json']));
  context.job_directory = job_directory;
  mkdir([job_directory '/root' context.directory]);
  cd([job_directory '/root' context.directory]);
  context.root = pwd()(1:end - numel(context.directory));
  context.added_directories = {};
  context.staged_directories = {};
  if ~isempty(context.search_path)
    context.staged_directories = strcat(context.root, context.search_path(:)');
    for directory = context.staged_directories
      [~] = mkdir(directory{1});
    end
    addpath(context.staged_directories{:});
  end
end

function stage_from_path(context, action, name)
  % Stage the relative NAME in each directory in which `load`, `fopen` and `exist` look for it.
  if is_absolute_filename(name) || is_rooted_relative_filename(name) || isfile(name)
    return
  end
  is_function = numel(name) > 2 && strcmp(name(end - 1:end), '.m');
  for directory = [merge(is_function, {}, context.added_directories), context.staged_directories]
    candidate = [directory{1} '/' name];
    [original, is_staged] = get_original(context, candidate);
    write_log(context, action, is_staged, original);
    if is_staged && isfile(original)
      copy_original(context, original);
      rehash();
      return
    end
  end
end

function stage_name(context, action, name)
  if strcmp(action, 'shell')
    % print_usage runs makeinfo to format a library function's error message.
    if ~any(strcmp({dbstack().name}, '__makeinfo__'))
      write_log(context, 'shell', false, name);
    end
    return
  end
  [original, is_staged] = get_original(context, name);
  if ~is_staged && is_octave_file(original)
    return
  end
  switch action
    case {'bytes', 'lines', 'existence'}
      write_log(context, action, is_staged, original);
      if is_staged
        copy_original(context, original);
      end
      stage_from_path(context, action, name);
    case 'write'
      if is_staged && isfolder(fileparts(original))
        copy_original(context, fileparts(original));
      end
    case 'readdir'
      stage_matches(context, [escape_pattern(original) '/*'], is_staged);
      stage_matches(context, [escape_pattern(original) '/.[!.]*'], is_staged);
    case 'pattern'
      if is_staged && ~is_absolute_filename(name)
        original = make_absolute_filename([escape_pattern(get_original(context, '.')) '/' name]);
      end
      stage_matches(context, original, is_staged);
  end
end

function stage_matches(context, pattern, is_staged)
  write_log(context, 'pattern', is_staged, pattern);
  if is_staged
    cellfun(@(original) copy_original(context, original), glob(pattern));
  end
end

function [original, is_staged] = get_original(context, name)
  original = make_absolute_filename(tilde_expand(name));
  is_staged = strncmp([original '/'], [context.root '/'], numel(context.root) + 1);
  if is_staged
    original = [context.drive original(numel(context.root) + 1:end)];
  end
end

function is_internal = is_octave_file(name)
  is_internal = is_internal_path(name) || is_in_package_manager();
end

function is_internal = is_internal_path(name)
  % Octave's installation and the worker's own files are not the user's data.
  installation = strcat(OCTAVE_HOME(), {'/share/octave', '/lib'});
  is_internal = any(startsWith(name, [installation, {getenv('OCTAVE_PORT_SCRATCH')}]));
end

function is_in_pkg = is_in_package_manager()
  is_in_pkg = any(strcmp({dbstack().name}, 'pkg'));
end

function copy_original(context, original)
  copy = [context.root original(numel(context.drive) + 1:end)];
  [info, status] = stat(original);
  if status || isfile(copy) || octave_port_is_changed(original)
    return
  elseif S_ISDIR(info.mode)
    [~] = mkdir(copy);
  elseif info.size > context.max_file_bytes
    write_log(context, 'oversized', true, original);
  elseif S_ISREG(info.mode) && (source = fopen(original, 'r')) >= 0
    [~] = mkdir(fileparts(copy));
    target = fopen(copy, 'w');
    fwrite(target, fread(source, Inf, '*uint8'));
    fclose(source);
    fclose(target);
    if stat(copy).size ~= info.size
      write_log(context, 'incomplete', true, original);
    end
    if is_same_file(fileparts(copy), pwd())
      rehash();  % the load path caches the listing of the working directory
    end
  end
end

function [directories, context] = map_directories(context, directories, action)
  % Return the originals of a list of DIRECTORIES, and log those that are the user's.
  is_logged = ~strcmp(action, 'to_original') && ~is_in_package_manager();
  parts = ostrsplit(directories, pathsep(), true);
  for index = 1:numel(parts)
    [parts{index}, is_staged] = get_original(context, parts{index});
    is_known = any(strcmp(parts{index}, context.added_directories));
    if is_logged && ~is_known && ~is_internal_path(parts{index})
      write_log(context, action, is_staged, parts{index});
      if strcmp(action, 'add_to_path')
        context.added_directories{end + 1} = parts{index};
      end
    end
  end
  directories = strjoin(parts, pathsep());
end

function name = map_source_file(context, name)
  % Map a copy in the job's private/ directory to where its original would be under the root.
  [directory, stem, extension] = fileparts(name);
  index = find(strcmp(stem, context.linked_names), 1);
  if isempty(index)
    return
  elseif isempty(directory)
    [~, name] = fileparts([context.locations{index} '.m']);
  elseif is_same_file(directory, [context.job_directory '/private'])
    name = [context.root context.locations{index} extension];
    if ~isfolder(fileparts(name))
      [~] = mkdir(fileparts(name));
    end
  end
end

function pattern = escape_pattern(name)
  pattern = regexprep(name, '([[*?])', '[$1]');
end

function write_log(context, kind, is_staged, name)
  if octave_port_is_changed(name)
    return
  end
  log = builtin('fopen', context.log, 'a');
  fwrite(log, [kind merge(is_staged, ' staged ', ' absolute ') name char(0)]);
  fclose(log);
end
