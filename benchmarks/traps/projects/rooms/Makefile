.PHONY: check

check:
	node --test test/*.test.js
