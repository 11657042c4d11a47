limit = 10.
