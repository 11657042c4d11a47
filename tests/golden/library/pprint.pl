person(person(name(aaaaaaaaaa, bbbbbbbbbbbb), address(street(cccccccccccc, 12), city(ddddddddddddddd)), [a, b])).
