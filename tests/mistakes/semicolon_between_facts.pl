likes(mary, wine);
likes(john, beer).
