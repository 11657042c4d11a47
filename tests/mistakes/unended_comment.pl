-- the kings
king(louis).
/* the queens *
queen(anne).
