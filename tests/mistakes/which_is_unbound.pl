% ?- area(3, H, A).
area(Width, Height, Area) :- Area is Width * Height.
