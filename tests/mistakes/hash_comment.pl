% ?- true.
# the kings of France
king(louis).
