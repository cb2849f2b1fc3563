function [found, x, f, grad, t] = lineSearch(objective, extra, x, f0, s, d0, t)
  % One search of fmincg, from x (cost f0, slope d0) along s, with first step t. x, s: n x 1.
  % It seeks the Wolfe-Powell conditions f <= f0 + 0.01 t d0 and d0 / 2 < d <= -d0 / 2 with a
  % cubic through the trial (cost f, slope d) and an anchor (fa, da) that lies w < 0 from it.
  % Returns the last trial: its point, cost, gradient and total step.
  fa = f0;
  da = d0;
  w = -t;
  ceiling = Inf;  % the step of the latest trial that overshot
  delta = t;
  for remaining = 20:-1:0
    x = x + delta * s;
    [f, grad] = evaluateCost(objective, x, extra);
    d = grad' * s;
    overshoots = f > f0 + 0.01 * t * d0 || d > -0.5 * d0;
    found = ~overshoots && d > 0.5 * d0;
    if found || remaining == 0
      return;
    end

    A = 6 * (f - fa) / w + 3 * (d + da);
    B = 3 * (fa - f) - w * (da + 2 * d);
    r = sqrt(B * B - A * d * w * w);
    if ~isreal(r)  % the cubic has no minimum
      r = NaN;
    end

    if overshoots  % pull back towards the anchor
      ceiling = t;
      if f > f0
        delta = w - 0.5 * da * w * w / (da * w + f - fa);  % a parabola, without the slope d
      else
        delta = (r - B) / A;
      end
      if ~isfinite(delta)
        delta = w / 2;
      end
      delta = max(min(delta, 0.1 * w), 0.9 * w);
      w = w - delta;
    else  % go further, with this trial as the anchor
      delta = limitAdvance(-d * w * w / (B + r), t, w, ceiling);
      fa = f;
      da = d;
      w = -delta;
    end
    t = t + delta;
  end
end
