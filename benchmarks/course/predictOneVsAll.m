function labels = predictOneVsAll(all_theta, X)
[~, labels] = max([ones(rows(X), 1), X] * all_theta', [], 2);
end
