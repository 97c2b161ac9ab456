function [best, best_score] = selectThreshold(yval, pval)
best = best_score = 0;
for level = min(pval):(max(pval) - min(pval)) / 1000:max(pval)
  flagged = pval < level;
  score = 2 * sum(flagged & yval) / (sum(flagged) + sum(yval));
  if score > best_score
    best = level;
    best_score = score;
  end
end
end
