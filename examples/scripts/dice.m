% The mean of many throws of a die approaches 3.5.
clear; close all
n = input('Number of throws: ');
throws = randi(6, n, 1);
means = cumsum(throws) ./ (1:n)';
fprintf('Mean of %d throws: %.3f\n', n, means(end));
spread = std(throws)

semilogx(1:n, means);
xlabel('Throws'); ylabel('Mean');
