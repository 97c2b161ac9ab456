function [result, lease] = octave_port_draw(action, varargin)
  % OCTAVE_PORT_DRAW  Hold the shared streams of random numbers and their logs, as streams.py does.
  %   The streams are numbered: 1 uniform, 2 normal, 3 permutation, 4 unshared.
  %
  %   octave_port_draw('begin', SEED, GET_SITE) starts a case. GET_SITE() identifies the statement.
  %   [VALUES, LEASE] = octave_port_draw('values', STREAM, NAME, DISTRIBUTION, SHAPE, CAN_LEASE)
  %     returns the next values. LEASE has the results of the next calls, if they repeat this one.
  %     The shadow NAME returns those without a call of this function, which costs far more.
  %   KEY = octave_port_draw('key', STREAM, NAME, DISTRIBUTION, SHAPE) returns the next state for a
  %     built-in generator.
  %   octave_port_draw('seed', STREAMS, NAME, SEED) seeds STREAMS.
  %   SEED = octave_port_draw('save', STREAMS) returns a seed that restores their positions.
  %   LOG = octave_port_draw('collect') returns a row for each entry of the logs: the stream, name,
  %     distribution, shape, call count and sites.
  persistent streams = {};
  switch action
    case 'values'
      [index, name, distribution, shape, can_lease] = varargin{:};
      stream = log_call(end_lease(streams{index}), name, distribution, shape);
      count = prod(shape);
      [result, stream] = read_values(stream, count);
      result = reshape(result, shape);
      lease = {};
      if can_lease && stream.repeat_count >= 8
        [lease, stream] = create_lease(stream, name, shape, count);
      end
      streams{index} = stream;
    case 'key'
      stream = log_call(streams{varargin{1}}, varargin{2:4});
      result = [stream.seed, stream.index, stream.position++];
      streams{varargin{1}} = stream;
    case 'seed'
      for index = varargin{1}
        streams{index} = apply_seed(end_lease(streams{index}), varargin{2:3});
      end
    case 'save'
      FIRST_SAVED_SEED = 3e9;
      persistent save_count = 0;
      result = FIRST_SAVED_SEED + ++save_count;
      for index = varargin{1}
        streams{index} = add_bookmark(end_lease(streams{index}), build_key(result));
      end
    case 'begin'
      mlock();  % the code under test may run `clear all`
      cellfun(@end_lease, streams, 'UniformOutput', false);
      save_count = 0;
      streams = num2cell(struct( ...
        'index', {1, 2, 3, 4}, 'seed', varargin{1}, 'get_site', varargin{2}, 'position', 0, ...
        'max_position', 0, 'block', [], 'block_start', 0, 'bookmarks', struct(), ...
        'lease_holder', '', 'lease_step', 0, 'entries', {cell(0, 6)}, 'signatures', {{}}, ...
        'call_counts', [], 'next_samples', [], 'signature', '', 'entry', 0, 'repeat_count', 0));
    case 'collect'
      result = cell(0, 6);
      for index = 1:numel(streams)
        streams{index} = stream = end_lease(streams{index});
        stream.entries(:, 5) = num2cell(stream.call_counts(:));
        result = [result; stream.entries];
      end
  end
end

function [values, stream] = read_values(stream, count)
  offset = stream.position - stream.block_start;
  if offset >= 0 && offset + count <= numel(stream.block)
    values = stream.block(offset + 1:offset + count);
    stream.position += count;
    return
  end
  parts = {};
  while count > 0
    if offset < 0 || offset >= numel(stream.block)
      [stream.block, stream.block_start] = ...
        octave_port_generate_block(stream.seed, stream.index, stream.index == 2, stream.position);
      offset = stream.position - stream.block_start;
    end
    part_size = min(count, numel(stream.block) - offset);
    parts{end + 1} = stream.block(offset + 1:offset + part_size);
    stream.position += part_size;
    offset += part_size;
    count -= part_size;
  end
  values = vertcat(parts{:});
end

function [lease, stream] = create_lease(stream, name, shape, count)
  % Return the results of the next calls, up to the end of the block or the next sampled call.
  offset = stream.position - stream.block_start;
  call_count = min([floor((numel(stream.block) - offset) / count), stream.repeat_count, ...
                    stream.next_samples(stream.entry) - stream.call_counts(stream.entry) - 1]);
  values = stream.block(offset + 1:offset + call_count * count);
  if count == 1
    lease = num2cell(values);
  else
    lease = num2cell(reshape(values, [shape, call_count]), 1:numel(shape));
  end
  stream.lease_holder = name;
  stream.lease_step = count;
end

function stream = end_lease(stream)
  % Account for the calls that a shadow has answered from its lease.
  if stream.lease_step
    call_count = feval(stream.lease_holder, 'octave_port:end-lease');
    stream.position += call_count * stream.lease_step;
    stream.call_counts(stream.entry) += call_count;
    stream.repeat_count += call_count;
    stream.lease_step = 0;
  end
end

function stream = log_call(stream, name, distribution, shape)
  % log.py has the same limits, and explains them.
  signature = [distribution, sprintf(' %d', shape(shape ~= 1))];
  if strcmp(signature, stream.signature)
    stream.repeat_count++;
  else
    MAX_ORDERED_ENTRIES = 256;
    MAX_ENTRIES = 1024;
    stream.signature = signature;
    stream.repeat_count = 1;
    entry = entry_count = numel(stream.signatures);
    is_new = entry_count < MAX_ORDERED_ENTRIES;
    if ~is_new
      matches = find(strcmp(signature, stream.signatures), 1, 'last');
      is_new = isempty(matches) && entry_count < MAX_ENTRIES;
      entry = [matches, entry_count](1);
    end
    if is_new
      entry = entry_count + 1;
      stream.entries(entry, :) = {stream.index, name, distribution, shape, 0, {}};
      stream.signatures{entry} = signature;
      stream.call_counts(entry) = 0;
      stream.next_samples(entry) = 1;
    end
    stream.entry = entry;
  end
  entry = stream.entry;
  call_count = stream.call_counts(entry) + 1;
  stream.call_counts(entry) = call_count;
  if call_count == stream.next_samples(entry)
    LEADING_SAMPLE_COUNT = 8;
    stream.entries{entry, 6}{end + 1} = stream.get_site();
    stream.next_samples(entry) += merge(call_count < LEADING_SAMPLE_COUNT, 1, call_count);
  end
end

function stream = apply_seed(stream, name, seed)
  % Return to the position at which SEED was first applied. A new seed continues with unused values.
  key = build_key(seed);
  position = stream.max_position = max(stream.max_position, stream.position);
  is_repeated = isfield(stream.bookmarks, key);
  if is_repeated
    position = stream.bookmarks.(key);
  end
  if position ~= stream.position
    stream = log_call(stream, name, 'seed', [1, 1]);
    stream.position = position;
  end
  if ~is_repeated
    stream = add_bookmark(stream, key);
  end
end

function stream = add_bookmark(stream, key)
  MAX_BOOKMARKS = 1000;
  if numfields(stream.bookmarks) < MAX_BOOKMARKS
    stream.bookmarks.(key) = stream.position;
  end
end

function key = build_key(seed)
  % Trailing zeros are dropped, because they pad a saved state to the size of Octave's.
  key = sprintf('%.17g,', seed(1:find(seed, 1, 'last')));
end
