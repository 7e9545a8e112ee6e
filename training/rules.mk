# `make train DATA=DIR` makes the classifier's weights anew: see docs/model-card.md.

TRAINING := $(TOOLS)/training

.PHONY: train

train: $(TRAINING)/ready
	$(if $(DATA),,$(error name the folder that holds injection/, pages/ and main-content/: make train DATA=DIR))
	$(TRAINING)/bin/python training/train.py --data "$(DATA)" --work $(TRAINING)/work

$(TRAINING)/ready: training/requirements.txt
	$(PYTHON) -m venv $(TRAINING)
	$(TRAINING)/bin/python -m pip install --quiet -r $<
	touch $@
