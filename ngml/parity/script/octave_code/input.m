function answer = input(prompt, as_text)
  % Answer as someone who only presses Enter, but not for ever.
  persistent asked = 0;
  if ++asked > 1000
    error("ngml:interactive", "input keeps asking for an answer, and the script runs unattended");
  end
  answer = [];
  if nargin > 1
    answer = "";
  end
end
