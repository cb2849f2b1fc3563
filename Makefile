# `make TASK` is `python make.py TASK`. Run make.py alone for the list.
PYTHON ?= python3
TASKS := run test lint test-lowest test-newest test-octave10 test-windows wheel-test resolve benchmark docs octave

.PHONY: $(TASKS)
$(TASKS):
	@$(PYTHON) make.py $@
