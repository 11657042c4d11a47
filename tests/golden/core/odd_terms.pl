polite, please --> [].
please --> [please].
either, ([x] ; [y], please) --> [].
nothing --> {}.
