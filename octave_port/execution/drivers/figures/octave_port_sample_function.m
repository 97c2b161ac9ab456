function args = octave_port_sample_function(name, sample_count, index, args)
  % OCTAVE_PORT_SAMPLE_FUNCTION  Turn ARGS of fplot or ezplot into those of plot.
  %   ARGS{INDEX} is the function. The result is empty for an implicit or parametric curve.
  evaluate = args{index};
  options = args(index + 1:end);
  limits = merge(strcmp(name, 'ezplot'), [-2 * pi, 2 * pi], [-5, 5]);
  if ~isempty(options) && isnumeric(options{1}) && numel(options{1}) > 1
    limits = double(options{1});
  end
  x = linspace(limits(1), limits(2), sample_count)';
  try
    assert(~any(cellfun('isclass', options, 'function_handle')));
    first = evaluate(x(2));
    try
      y = evaluate(x);
      assert(isequal(size(y), [sample_count, numel(first)]));
      assert(~any(abs(y(2, :) - first(:).') > 1e-9 * abs(first(:).')));
    catch
      y = cell2mat(arrayfun(@(point) evaluate(point)(:).', x, 'UniformOutput', false));
    end
    first_text = find([cellfun('isclass', options, 'char'), true], 1);
    args = [args(1:index - 1), {x, y}, options(first_text:end)];
  catch
    args = {};
  end
end
