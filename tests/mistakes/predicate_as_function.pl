% ?- mean([1, 2], 3, M).
mean(List, Sum, Mean) :- Mean is Sum / length(List).
