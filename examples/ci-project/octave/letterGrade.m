function level = letterGrade(score)
  % LETTERGRADE  4 for an A down to 0 for an F, from a score out of 100.
  level = sum(round(score) >= [60, 70, 80, 90]);
end
