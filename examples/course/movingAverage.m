function smooth = movingAverage(x, width)
% The mean of each run of `width` neighbours in the column x.

if width > 100
  error('a width of %d is too wide', width);
end

smooth = zeros(length(x) - width + 1, 1);
for i = 1:length(smooth)
  smooth(i) = sum(x(i:i + width - 1)) / width;
end
end
