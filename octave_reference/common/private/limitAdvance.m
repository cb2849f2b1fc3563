function delta = limitAdvance(delta, t, w, ceiling)
  % Correct the advance delta that lineSearch's cubic proposes beyond the step t. All scalars.
  % w < 0 is the offset of the anchor; the ceiling is Inf until a trial has overshot.
  bounded = isfinite(ceiling);
  unusable = ~isfinite(delta) || delta < 0;
  if bounded && (unusable || t + delta > ceiling)
    delta = (ceiling - t) / 2;
  elseif ~bounded && (unusable || t + delta > 3 * t)
    delta = 2 * t;
  elseif delta < -0.1 * w
    delta = -0.1 * w;
  elseif bounded && delta < 0.9 * (ceiling - t)
    delta = 0.9 * (ceiling - t);
  end
end
