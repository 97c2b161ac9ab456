function slope = sigmoidGradient(z)
g = sigmoid(z);
slope = g .* (1 - g);
end
