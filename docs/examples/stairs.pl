% The blocks in a staircase of so many steps.
blocks(0, 0).
blocks(Steps, Total) :-
    Steps > 0,
    Lower is Steps - 1,
    blocks(Lower, Below),
    Total = Below + Steps.
