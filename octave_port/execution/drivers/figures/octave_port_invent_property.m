function value = octave_port_invent_property(name, variant)
  % OCTAVE_PORT_INVENT_PROPERTY  Return a value with the class and size of the property NAME.
  %   Only a graphics toolkit knows the real one. The numbers, their differences and ratios, and the
  %   signs of lower limits depend on VARIANT, so whatever is computed from them can be found.
  numbers = [1.25, 2.5, 3.75, 6; -0.375, 1.875, -1.625, 0.5](variant + 1, :);
  magnitudes = abs(numbers);
  switch name
    case {'xlim', 'clim', 'caxis', 'view', 'ginput'}
      value = numbers(1:2);
    case {'ylim', 'zlim'}
      value = numbers(3:4);
    case {'axis', 'xtick', 'ytick', 'ztick', 'xticks', 'yticks', 'zticks'}
      value = merge(strcmp(name, 'axis'), numbers, cumsum(magnitudes));
    case {'position', 'outerposition', 'screensize', 'paperposition', 'extent', 'tightinset'}
      value = magnitudes;
    case {'color', 'facecolor', 'edgecolor', 'backgroundcolor', 'daspect', 'pbaspect'}
      value = magnitudes(1:3) / 16;
    case {'colororder', 'defaultaxescolororder'}
      value = (1:7)' * magnitudes(1:3) / 128;
    case 'colormap'
      value = (1:256)' * magnitudes(1:3) / 4096;
    case 'currentpoint'
      value = [numbers(1:3); numbers(2:4)];
    case {'children', 'parent', 'title', 'xlabel', 'ylabel', 'zlabel', 'currentaxes', 'baseline'}
      % No call returned this handle, so octave_model.py knows that its object is unknown.
      value = -(1e6 * (1 + variant) + 0.40625);
    case {'string', 'tag', 'type', 'name', 'units', 'pointer', 'visible', 'xscale', 'yscale'}
      value = {'', 'unknown'}{variant + 1};
    case 'userdata'
      value = {[], numbers(1)}{variant + 1};
    case 'value'
      value = variant;
    otherwise
      value = magnitudes(1);
  end
end
