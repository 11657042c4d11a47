greet :- write('Hello), nl.
leave :- write('Bye'), nl.
