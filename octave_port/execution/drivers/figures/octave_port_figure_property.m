function [value, is_invented] = octave_port_figure_property(action, varargin)
  % OCTAVE_PORT_FIGURE_PROPERTY  Store the properties of graphics handles, so that get returns them.
  %   The actions are 'reset', ('create', HANDLES, NAME, ARGS), ('set', HANDLES, PROPERTY, VALUE, ...)
  %   and ('get', VARIANT, HANDLES, PROPERTY). A property that was never set is invented.
  mlock();
  persistent store = struct();
  value = [];
  is_invented = false;
  switch action
    case 'reset'
      store = struct();
    case 'create'
      [handles, name, args] = varargin{:};
      if isscalar(handles)
        store.(build_key(handles, 'call')) = [{name}, args];
      end
    case 'set'
      if isnumeric(varargin{1})
        for index = 2:2:numel(varargin) - 1
          if ischar(varargin{index})
            for handle = varargin{1}(:)'
              store.(build_key(handle, expand_name(varargin{index}))) = varargin{index + 1};
            end
          end
        end
      end
    case 'get'
      [variant, handles] = varargin{1:2};
      if numel(varargin) < 3 || ~ischar(varargin{3}) || ~isnumeric(handles)
        [value, is_invented] = deal(octave_port_invent_property('', variant), true);
        return
      end
      property = expand_name(varargin{3});
      value = cell(numel(handles), 1);
      for index = 1:numel(handles)
        % isfield copies a struct, which would take time in proportion to the number of handles.
        try
          value{index} = store.(build_key(handles(index), property));
        catch
          try
            value{index} = find_argument(store.(build_key(handles(index), 'call')), property);
          catch
            value{index} = octave_port_invent_property(property, variant);
            is_invented = true;
          end
        end
      end
      if numel(value) < 2
        value = [value{:}];
      end
  end
end

function key = build_key(handle, property)
  key = sprintf('%.17g %s', handle, property);
end

function property = expand_name(property)
  % Return PROPERTY in lower case, and in full if it abbreviates one that scripts read back.
  NAMES = {'userdata', 'value', 'string', 'position', 'children', 'xdata', 'ydata', 'zdata', 'cdata'};
  property = lower(property);
  property = [{property}, NAMES(strncmp(property, NAMES, max(numel(property), 2)))]{end};
end

function value = find_argument(call, property)
  % Return the value that CALL, a name and arguments, gives to PROPERTY. Raise an error if none.
  for index = 2:numel(call) - 1
    if ischar(call{index}) && isrow(call{index}) && strcmp(expand_name(call{index}), property)
      value = call{index + 1};
      return
    end
  end
  data = call(2:find([~cellfun('isnumeric', call(2:end)), true], 1));
  if any(strcmp(call{1}, {'image', 'imagesc', 'imshow'})) && strcmp(property, 'cdata')
    value = data{merge(numel(data) > 2, 3, 1)};
  elseif any(strcmp(call{1}, {'plot', 'plot3', 'line', 'semilogx', 'semilogy', 'loglog'}))
    if isscalar(data) && iscomplex(data{1})
      data = {real(data{1}), imag(data{1})};
    elseif isscalar(data)
      data = {1:numel(data{1}), data{1}};
    end
    value = data{strcmp(property, {'xdata', 'ydata', 'zdata'})}(:)';
  else
    error('octave_port:property', '%s has no property %s', call{1}, property);
  end
end
