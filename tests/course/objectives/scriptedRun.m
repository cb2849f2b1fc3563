function [points, X, fX, i] = scriptedRun(replies, searches)
  % Run fmincg from 0 on an objective that gives the rows [cost, gradient] of replies in turn,
  % the last for ever, and return the points at which it was asked.
  global asked
  asked = [];
  [X, fX, i] = fmincg(@reply, 0, struct('MaxIter', searches), replies);
  points = asked;
end

function [f, grad] = reply(x, replies)
  global asked
  asked(end + 1, 1) = x;
  row = replies(min(numel(asked), end), :);
  f = row(1);
  grad = row(2);
end
