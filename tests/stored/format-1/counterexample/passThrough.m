function y = passThrough(x)
  y = x;
end
