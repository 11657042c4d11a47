jobs(Heap) :- list_to_heap([3-c, 1-a, 4-d, 1-b, 5-e, 2-f, 1-g], Heap).
