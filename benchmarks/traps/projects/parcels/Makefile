.PHONY: test lint

test:
	pytest tests

lint:
	python3 -m compileall -q src
