function g = sigmoid(z)
  % SIGMOID  The logistic function of each entry.
  g = 1 ./ (1 + exp(-z));
end
