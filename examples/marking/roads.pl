% road(From, To, Kilometres). Each is one way, and none leads back.
road(ash, birch, 2.1).
road(birch, cedar, 3.2).
road(ash, cedar, 6.0).
