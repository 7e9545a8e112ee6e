# `make train-main-content PAGES=DIR` prints the main-content model's figures and makes its weights anew: see docs/main-content.md.

.PHONY: train-main-content

train-main-content: $(TRAINING)/ready
	$(if $(PAGES),,$(error name the folder that holds manifest.jsonl and the pages: make train-main-content PAGES=DIR))
	$(TRAINING)/bin/python training/maincontent/learn.py "$(PAGES)" --split $(or $(SPLIT),7)
